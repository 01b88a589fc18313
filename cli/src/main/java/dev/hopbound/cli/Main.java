package dev.hopbound.cli;

import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.inspect.DecodeCommand;
import dev.hopbound.cli.inspect.InspectCommand;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.replay.ReplayCommand;
import dev.hopbound.cli.rescue.RescueCommand;
import dev.hopbound.cli.scan.ScanCommand;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code java -jar hopbound.jar}. */
@Command(
        name = "hopbound",
        description =
                "Tells why a RocketMQ message's properties are too large and which queues are at risk, frees stuck ones,"
                        + " finds chains that loop, and replays parked messages.",
        synopsisSubcommandLabel = "COMMAND",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:all is well", "1:something is at risk", "2:some or all could not be judged"})
public final class Main {
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON object.")
    boolean json;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(args, System.in, new Terminal(System.out, System.err, Terminal.charset()), System.getenv()));
    }

    static int run(String[] args, InputStream in, Terminal terminal, Map<String, String> environment) {
        Main main = new Main();
        StringWriter help = new StringWriter();
        CommandLine commands = new CommandLine(main)
                .addSubcommand(new InspectCommand(in))
                .addSubcommand(new DecodeCommand(in))
                .addSubcommand(new ScanCommand(environment))
                .addSubcommand(new RescueCommand(environment))
                .addSubcommand(new ReplayCommand(environment))
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
                .setOut(new PrintWriter(help));
        commands.getCommandSpec().version("hopbound " + Main.class.getPackage().getImplementationVersion());
        try {
            CommandLine.ParseResult parsed = commands.parseArgs(args);
            if (CommandLine.printHelpIfRequested(parsed)) {
                Arrays.stream(help.toString().split("\\R")).forEach(terminal::print);
                return Report.WELL;
            }
            if (!parsed.hasSubcommand()) {
                throw new ParameterException(commands, "Name a command: inspect, decode, scan, rescue or replay");
            }
            Report report = new Report(terminal);
            ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(report);
            return report.show(main.json);
        } catch (ParameterException e) {
            String command = e.getCommandLine().getCommandSpec().qualifiedName();
            return fail(e.getMessage() + ". See '" + command + " --help'.", args, terminal);
        } catch (UnusableInputException e) {
            return fail(String.valueOf(e.getMessage()), args, terminal);
        } catch (OutOfMemoryError e) {
            return fail("Out of memory. Run java with -Xmx1g, or give less input.", args, terminal);
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            // Left uncaught it would exit with 1, which scripts take for a finding.
            return fail("Unexpected " + e + " at " + Arrays.toString(e.getStackTrace()), args, terminal);
        }
    }

    private static int fail(String cause, String[] args, Terminal terminal) {
        Report failure = new Report(terminal);
        failure.error(cause);
        // Parsing may have stopped before it reached the option.
        return failure.show(Arrays.asList(args).contains("--json"));
    }
}
