package dev.tailrace.publisher.migrate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.control.config.ConfigFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Another product's settings. Each is taken out as it is dealt with, so that whatever is left can be reported. Keys are
 * found in any letter case, and an empty value counts as none.
 */
final class Foreign {
    private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String prefix;
    private final Report report;

    /** @param prefix what reports put before each key */
    Foreign(String prefix, Report report) {
        this.prefix = prefix;
        this.report = report;
    }

    /** Java properties, or JSON as Kafka Connect's REST interface takes and gives it. */
    static Foreign read(Path file, Report report) {
        var settings = new Foreign("", report);
        String text = ConfigFile.readText(file);
        if (file.toString().endsWith(".json") || text.stripLeading().startsWith("{")) settings.loadJson(file, text);
        else settings.loadProperties(file, text);
        return settings;
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    List<String> keys() {
        return List.copyOf(values.keySet());
    }

    /** Moves the other's settings here, in place of any of the same names. */
    Foreign absorb(Foreign other) {
        values.putAll(other.values);
        other.values.clear();
        return this;
    }

    /** Takes out the settings that start so, less that start. */
    Foreign takeGroup(String start) {
        var group = new Foreign(prefix + start, report);
        for (String key : keys()) {
            if (key.regionMatches(true, 0, start, 0, start.length())) {
                group.values.put(key.substring(start.length()), requireNonNull(values.remove(key)));
            }
        }
        return group;
    }

    Optional<String> take(String key) {
        Optional<String> value = takeExact(key).map(String::strip);
        if (value.filter(text -> text.matches("(?s).*\\s(#|;\\s).*")).isPresent()) {
            refuse(key, "a comment after a value is read as part of it, and needs a line of its own");
        }
        return value;
    }

    /** For a secret, which may have outer spaces and look like a comment. */
    Optional<String> takeExact(String key) {
        Optional<String> value = Optional.ofNullable(values.remove(key));
        if (value.filter(text -> text.matches("(?s).*\\$\\{.*}.*")).isPresent()) {
            refuse(key, "its value is a placeholder that only the old product can fill in");
        }
        return value;
    }

    /** The value in the spelling of {@code choices}; any other is refused. */
    Optional<String> takeChoice(String key, String... choices) {
        Optional<String> value = take(key);
        Optional<String> choice = value.flatMap(
                text -> Stream.of(choices).filter(text::equalsIgnoreCase).findFirst());
        if (value.isPresent() && choice.isEmpty()) {
            refuse(key, "only " + String.join(" or ", choices) + " can be carried over");
        }
        return choice;
    }

    boolean takeFlag(String key, boolean otherwise) {
        return takeChoice(key, "true", "false").map(Boolean::parseBoolean).orElse(otherwise);
    }

    /** Gives a setting the name that another product has for it. */
    void rename(String key, String to) {
        String value = values.remove(key);
        if (value != null) values.put(to, value);
    }

    void rewrite(String key, UnaryOperator<String> change) {
        values.computeIfPresent(key, (same, value) -> change.apply(value));
    }

    void refuse(String key, String why) {
        values.remove(key);
        report.refuse(shown(key), why);
    }

    void refuseMatching(String regex, String why) {
        matching(regex).forEach(key -> refuse(key, why));
    }

    void leaveOutMatching(String regex, String why) {
        for (String key : matching(regex)) {
            values.remove(key);
            report.leaveOut(shown(key), why);
        }
    }

    void leaveOutRest() {
        leaveOutMatching(".*", "Tailrace has no such setting");
    }

    List<String> matching(String regex) {
        return keys().stream()
                .filter(Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                        .asMatchPredicate())
                .toList();
    }

    /** Debezium puts a mask's salt in its key. */
    private String shown(String key) {
        return prefix + key.replaceFirst("(?i)(\\.with\\.salt\\.).*", "$1...");
    }

    void put(String key, String value) {
        if (!value.isBlank()) values.put(key, value);
    }

    private void loadProperties(Path file, String text) {
        var properties = new Properties();
        try {
            // A no-break space, which comes with text from a web page, would otherwise hide a key.
            properties.load(new StringReader(text.replaceAll("(?m)^[\\h\\u200B]++", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw Fault.halt(file + " is not a properties file: " + e.getMessage(), "Write each backslash twice.");
        }
        properties
                .stringPropertyNames()
                .forEach(key -> put(key.replaceAll("[\\h\\u200B]", ""), properties.getProperty(key)));
    }

    private void loadJson(Path file, String text) {
        JsonNode root;
        try {
            root = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text);
        } catch (JsonProcessingException e) {
            // The parser's message quotes the text, which may hold a password.
            JsonLocation at = e.getLocation();
            throw Fault.halt(
                    file + (at == null ? "" : ":" + at.getLineNr()) + ": this is not valid JSON.",
                    "Save the connector's config as Kafka Connect shows it.");
        }
        for (var field : (root.has("config") ? root.path("config") : root).properties()) {
            if (field.getValue().isContainerNode()) report.refuse(field.getKey(), "its value must be a string");
            else if (!field.getValue().isNull())
                put(field.getKey(), field.getValue().asText());
        }
    }
}
