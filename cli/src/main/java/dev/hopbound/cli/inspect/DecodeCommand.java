package dev.hopbound.cli.inspect;

import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.paste.Input;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = {
            "Turns an anchor, an hb member or a path from a log back into ids and hops.",
            "Takes the bare value, key=value, a whole tracestate or a log line."
        })
public final class DecodeCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "VALUE", description = "The text, or - for standard input.")
    List<String> words = new ArrayList<>();

    private final InputStream standardInput;

    public DecodeCommand(InputStream standardInput) {
        this.standardInput = standardInput;
    }

    @Override
    public void run(Report report) {
        String value = String.join(" ", words);
        String text = value.equals(Input.STANDARD)
                ? Input.read(value, standardInput, null, note -> {}).toString()
                : value;
        new Decoding(report).decode(text);
    }
}
