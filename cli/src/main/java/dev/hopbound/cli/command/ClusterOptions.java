package dev.hopbound.cli.command;

import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.cluster.Credentials;
import dev.hopbound.cli.cluster.Remoting;
import dev.hopbound.cli.cluster.Tls;
import dev.hopbound.cli.output.Commands;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a cluster, for each command that does. */
public class ClusterOptions {
    public static final String CREDENTIALS = "ACL credentials come from " + Credentials.ACCESS_KEY + ", "
            + Credentials.SECRET_KEY + " and, if needed, " + Credentials.SECURITY_TOKEN + ".";
    public static final int MAX_SECONDS = 86_400;

    @Option(
            names = {"-n", "--namesrv"},
            required = true,
            paramLabel = "ADDR",
            description = "HOST:PORT of a name server, or several joined by ';'. There is no default.")
    String nameServers = "";

    @Option(
            names = "--tls",
            description = "Use TLS. A server's certificate must name it, and Java must trust its authority.")
    boolean tls;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description =
                    "Use TLS, and trust just the certificates in this PEM file and those that they signed, under any name.")
    @Nullable
    Path authority;

    @Option(
            names = "--tls-unverified",
            description = "Use TLS, and accept any certificate, as RocketMQ's client does by default.")
    boolean unverified;

    private final Map<String, String> environment;

    public ClusterOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Connects and runs the work. Every request that it makes after the timeout fails. */
    public void withCluster(int timeoutSeconds, Report report, Consumer<Cluster> work) {
        List<String> addresses =
                Arrays.asList(nameServers.trim().replaceFirst(";$", "").split("\\s*[;,]\\s*", -1));
        addresses.forEach(Remoting::parseAddress);
        try (Remoting remoting =
                new Remoting(new Credentials(environment), trust(), Duration.ofSeconds(timeoutSeconds))) {
            report.step("Asking " + String.join(", ", addresses));
            work.accept(Cluster.connect(remoting, addresses));
        }
    }

    private @Nullable Tls trust() {
        if (authority != null && unverified) {
            throw new UnusableInputException("Give --tls-ca or --tls-unverified, not both.");
        }
        if (authority != null) {
            return Tls.trusting(authority);
        }
        return unverified ? Tls.unverified() : tls ? Tls.withSystemTrust() : null;
    }

    public Commands commands() {
        List<String> options = new ArrayList<>(Arrays.asList("--namesrv", nameServers));
        if (authority != null) {
            Collections.addAll(options, "--tls-ca", authority.toString());
        } else if (tls || unverified) {
            options.add(unverified ? "--tls-unverified" : "--tls");
        }
        return new Commands(options, environment);
    }
}
