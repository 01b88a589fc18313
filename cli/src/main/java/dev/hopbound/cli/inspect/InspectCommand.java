package dev.hopbound.cli.inspect;

import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.paste.Input;
import dev.hopbound.cli.paste.Paste;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = {
            "Shows what fills a message's properties and how much room is left.",
            "Reads up to 64 MB: the output of mqadmin queryMsgByOffset, queryMsgById and printMsg, messages as the Java,"
                    + " Go and gRPC clients and Spring log them, JSON such as the dashboard's, and Kafka records as a client or the console consumer prints them."
        })
public final class InspectCommand implements Subcommand {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A file, or - for standard input (the default).")
    String file = Input.STANDARD;

    @Option(
            names = "--charset",
            paramLabel = "NAME",
            description = "The input's encoding, such as Big5. UTF-8, UTF-16 and GB18030 are recognised without it.")
    @Nullable
    Charset charset;

    @Option(names = "--top", paramLabel = "N", description = "Show the N worst messages (default: ${DEFAULT-VALUE}).")
    int top = 5;

    @Option(
            names = "--properties",
            description = "Take a JSON object or map on its own for a message's whole properties, whatever its keys.")
    boolean vouched;

    private final InputStream standardInput;

    public InspectCommand(InputStream standardInput) {
        this.standardInput = standardInput;
    }

    @Override
    public void run(Report report) {
        Subcommand.requireRange("--top", top, 1, 10_000);
        Judge judge = new Judge();
        Inspection inspection = new Inspection(judge, report, top);
        Paste.read(Input.read(file, standardInput, charset, report::note), vouched, judge, report, inspection::add);
        inspection.finish();
    }
}
