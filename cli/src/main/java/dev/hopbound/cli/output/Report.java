package dev.hopbound.cli.output;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a command has to say, for people and as JSON, and the exit code that follows from it. */
public final class Report {
    public static final int WELL = 0;
    private static final int AT_RISK = 1;
    private static final int UNUSABLE = 2;

    private static final String[] STATUS = {"ok", "at_risk", "unusable"};
    private static final int MAX_REMARKS = 20;

    public final JsonObject json = new JsonObject();

    private final List<String> lines = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private final Terminal terminal;
    private boolean atRisk;

    public Report(Terminal terminal) {
        this.terminal = terminal;
    }

    public static String format(String format, Object... args) {
        return String.format(Locale.ROOT, format, args);
    }

    public static String count(long number, String noun) {
        return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Prints a line of progress at once, on standard error. All else waits for {@link #show}. */
    public void step(String text) {
        terminal.printAside(text);
    }

    public void line(String text) {
        lines.add(text);
    }

    /** Adds a line with a label, aligned with others of its kind. */
    public void fact(String label, String text) {
        line(format("  %-16s%s", label, text));
    }

    /** Describes the first items, and counts the rest. */
    public <T> void list(List<T> items, int most, Consumer<T> describe) {
        items.stream().limit(most).forEach(describe);
        if (items.size() > most) {
            line(format("and %,d more, which --json lists", items.size() - most));
        }
    }

    /** Records a doubt that leaves the result usable. */
    public void note(String text) {
        addBounded(notes, text);
    }

    /** Runs one part of the work. If that cannot be done, says why and lets the other parts go on. */
    public boolean attempt(String part, Runnable work) {
        try {
            work.run();
            return true;
        } catch (UnusableInputException e) {
            error(part + ": " + e.getMessage());
            return false;
        }
    }

    /** Ends the report with commands that get further than this one did, and says when to run them. */
    public void next(String advice, String... commands) {
        line("");
        line("Next: " + advice);
        for (String command : commands) {
            line("  " + command);
        }
        json.add("next", toJson(Arrays.asList(commands)));
    }

    /** Ends a report after which no command would get further. */
    public void noNext(String... lastWords) {
        for (String words : lastWords) {
            line("");
            line(words);
        }
        json.add("next", new JsonArray());
    }

    /** Records that part of the input could not be judged, so that the result cannot be "all is well". */
    public void error(String text) {
        addBounded(errors, text);
    }

    public boolean hasErrors() {
        return !errors.isEmpty();
    }

    public void markAtRisk() {
        atRisk = true;
    }

    /** Prints the report and returns the exit code. A risk that was found outranks a part that was unusable. */
    public int show(boolean asJson) {
        int exitCode = atRisk ? AT_RISK : hasErrors() ? UNUSABLE : WELL;
        if (asJson) {
            JsonObject whole = new JsonObject();
            whole.addProperty("status", STATUS[exitCode]);
            json.entrySet().forEach(member -> whole.add(member.getKey(), member.getValue()));
            whole.add("notes", toJson(notes));
            whole.add("errors", toJson(errors));
            terminal.print(whole);
        } else {
            lines.forEach(terminal::print);
        }
        notes.forEach(note -> terminal.printAside("note: " + note));
        errors.forEach(error -> terminal.printAside("error: " + error));
        return exitCode;
    }

    /** Leaves out repeats, since one cause often fails many queues. */
    private static void addBounded(List<String> remarks, String text) {
        if (remarks.size() <= MAX_REMARKS && !remarks.contains(text)) {
            remarks.add(remarks.size() < MAX_REMARKS ? text : "There are more, which are not shown.");
        }
    }

    public static JsonArray toJson(Collection<String> texts) {
        return toJson(texts, JsonPrimitive::new);
    }

    public static <T> JsonArray toJson(Collection<T> items, Function<T, JsonElement> each) {
        JsonArray array = new JsonArray();
        items.forEach(item -> array.add(each.apply(item)));
        return array;
    }

    public static String jsonName(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
