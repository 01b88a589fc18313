package dev.hopbound.internal;

/** The version of this jar. The modules that share its internals refuse to run on another. */
public final class Version {
    /** The compiler copies this into the other modules, so there it is the version that they were built with. */
    public static final String AT_COMPILE_TIME = "0.3.0";

    private Version() {}

    public static void require(String module, String builtWith) {
        if (!builtWith.equals(AT_COMPILE_TIME)) {
            throw new IllegalStateException(module + ' ' + builtWith + " cannot run on hopbound-propagation "
                    + AT_COMPILE_TIME + ". Use the same version of both, as hopbound-bom does.");
        }
    }
}
