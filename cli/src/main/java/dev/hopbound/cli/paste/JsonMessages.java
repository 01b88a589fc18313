package dev.hopbound.cli.paste;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.paste.PastedMessage.Fidelity;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks one JSON value for messages: objects of properties, objects that have one, and messages quoted in strings. */
final class JsonMessages {
    private static final Pattern PROPERTIES = Pattern.compile("(?i)(?:user_?)?properties");
    private static final Pattern BODY = Pattern.compile("(?i)(?:message_?)?body|payload");
    private static final Pattern CUT_FLAG = Pattern.compile("(?i)(?:is_?)?(?:prop[a-z]*?_?)?truncated");

    private final Paste paste;
    private final Findings findings;
    private final JsonReader reader;

    JsonMessages(Paste paste, Reader json) {
        this.paste = paste;
        findings = paste.findings;
        reader = new JsonReader(json);
        reader.setStrictness(Strictness.STRICT);
    }

    /** Throws {@link UnusableInputException} if it is not JSON after all. */
    void read(Setting setting) {
        try {
            readValue(setting, true);
        } catch (IOException e) {
            throw new UnusableInputException(
                    "the JSON is malformed or nested too deeply, at " + Terminal.shorten(reader.getPath()));
        }
    }

    private void readValue(Setting setting, boolean outermost) throws IOException {
        if (reader.peek() == JsonToken.BEGIN_OBJECT) {
            Members members = readMembers();
            findings.attempt(() -> judge(members, setting, outermost));
        } else if (reader.peek() == JsonToken.BEGIN_ARRAY) {
            reader.beginArray();
            while (reader.hasNext()) {
                readValue(setting, outermost);
            }
            reader.endArray();
        } else if (reader.peek() == JsonToken.STRING) {
            paste.readQuoted(reader.nextString(), Setting.AMONG_TEXT);
        } else {
            reader.skipValue();
        }
    }

    private Members readMembers() throws IOException {
        Members members = new Members();
        int before = findings.outcomes();
        reader.beginObject();
        while (reader.hasNext()) {
            String name = reader.nextName();
            if (!members.names.add(name)) {
                members.repeated = name;
                findings.checkUnjudged(members.texts.getOrDefault(name, ""));
            }
            findings.checkUnjudged(name);
            JsonToken token = reader.peek();
            if (token == JsonToken.BEGIN_OBJECT && PROPERTIES.matcher(name).matches()) {
                members.maps.add(readMembers());
            } else if (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY) {
                members.nested.add(name);
                if (BODY.matcher(name).matches() && Marks.areAMessages(members.names)) {
                    reader.skipValue();
                } else {
                    readValue(Setting.AMONG_TEXT, false);
                }
            } else if (token == JsonToken.NULL) {
                // A null is not sent at all.
                reader.nextNull();
            } else {
                // A number counts as it is written.
                members.texts.put(
                        name, token == JsonToken.BOOLEAN ? String.valueOf(reader.nextBoolean()) : reader.nextString());
                PastedMessage.checkCount(members.texts);
            }
        }
        reader.endObject();
        members.heldMessage = findings.outcomes() > before;
        return members;
    }

    private void judge(Members object, Setting setting, boolean outermost) {
        boolean message = Marks.areAMessages(object.names) || (outermost && object.names.size() == 1);
        if (!object.maps.isEmpty() && judgeMaps(object, message)) {
            readTexts(object, message, true);
            return;
        }
        object.maps.forEach(this::checkUnjudged);
        int before = findings.outcomes();
        if (!object.heldMessage && findings.accepts(object.texts, setting) && !quotesMessage(object, setting)) {
            boolean mixed = !object.nested.isEmpty();
            object.requireFlat(Headers::isField);
            findings.offerHeaders(object.texts, mixed ? Fidelity.NEAR : Fidelity.EXACT, setting);
            return;
        }
        readTexts(object, message, object.heldMessage || Marks.areAMessages(object.names));
        if (outermost && !object.heldMessage && findings.outcomes() == before) {
            findings.passOver("nothing marks the JSON as a message's properties");
        }
    }

    /** Reads the strings of an object that is not itself a map of properties. */
    private void readTexts(Members object, boolean message, boolean skipBody) {
        object.texts.forEach((name, value) -> {
            if (PROPERTIES.matcher(name).matches()) {
                requireUncut(object);
                paste.readQuoted(value, message ? Setting.MESSAGE : Setting.LABELLED);
            } else if (!(skipBody && BODY.matcher(name).matches())) {
                paste.readQuoted(value, Setting.AMONG_TEXT);
            }
        });
    }

    private void checkUnjudged(Members map) {
        map.texts.values().forEach(findings::checkUnjudged);
        map.maps.forEach(this::checkUnjudged);
    }

    /** A wrapper such as {@code {"log": "…"}} holds a long path too, but within the message that it quotes. */
    private static boolean quotesMessage(Members object, Setting setting) {
        return setting != Setting.MESSAGE
                && !Marks.areRocketMqs(object.names)
                && object.texts.entrySet().stream()
                        .filter(member -> Paste.mayQuoteMessage(member.getValue()))
                        .anyMatch(member -> PROPERTIES.matcher(member.getKey()).matches()
                                || (!Marks.areATracers(object.names) && Marks.occurIn(member.getValue())));
    }

    /** Returns whether the object's members named "properties" were a message's. */
    private boolean judgeMaps(Members object, boolean message) {
        Map<String, String> all = new LinkedHashMap<>();
        for (Members map : object.maps) {
            all.putAll(map.texts);
        }
        Setting setting =
                message ? Setting.MESSAGE : Marks.areALogRecords(object.names) ? Setting.AMONG_TEXT : Setting.LABELLED;
        if (!findings.accepts(all, setting)) {
            return false;
        }
        object.requireNoRepeat();
        requireUncut(object);
        object.maps.forEach(map -> map.requireFlat(name -> false));
        Place place =
                new Place(object.texts.get("topic"), object.texts.get("queueId"), object.texts.get("queueOffset"));
        return findings.offer(new PastedMessage(all, Fidelity.EXACT, Limit.BROKER, place), setting);
    }

    private static void requireUncut(Members object) {
        object.texts.forEach((name, value) -> {
            if (CUT_FLAG.matcher(name).matches() && value.equals("true")) {
                throw new UnusableInputException("the console cut the values of the properties (" + name
                        + "), so their size is unknown. Use mqadmin queryMsgByOffset, or 'hopbound scan'");
            }
        });
    }

    /** One object. What was nested in it has been walked already, except for its maps of properties. */
    private static final class Members {
        final Set<String> names = new HashSet<>();
        final Map<String, String> texts = new LinkedHashMap<>();
        final List<Members> maps = new ArrayList<>();
        final Set<String> nested = new HashSet<>();

        @Nullable
        String repeated;

        boolean heldMessage;

        void requireNoRepeat() {
            if (repeated != null) {
                throw new UnusableInputException("the JSON has the key '" + Terminal.shorten(repeated) + "' twice");
            }
        }

        void requireFlat(Predicate<String> exempt) {
            requireNoRepeat();
            for (String name : names) {
                if ((nested.contains(name) && !exempt.test(name))
                        || (!maps.isEmpty() && PROPERTIES.matcher(name).matches())) {
                    throw new UnusableInputException("the JSON value of '" + Terminal.shorten(name)
                            + "' is an object or array, but a property is text");
                }
            }
        }
    }
}
