package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.config.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The keys that the manual's tables list, each with its default. */
public final class Manual {
    private static final Pattern KEY = Pattern.compile("`([^`]+)`");

    private final Map<String, String> defaults = new TreeMap<>();

    public static String page(String name) {
        try {
            return Files.readString(Path.of(System.getProperty("tailrace.root"), "docs", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text from a heading to the next. */
    public static String section(String page, String heading) {
        String text = page(page) + "\n#";
        int start = text.indexOf(heading + "\n");
        return text.substring(start, text.indexOf("\n#", start));
    }

    /** Reads the tables whose first column's title starts so. */
    public static Manual tables(String text, String title) {
        var manual = new Manual();
        for (String table : text.split("\n\n", -1)) {
            if (!table.startsWith("| " + title)) continue;
            boolean hasDefaults = table.lines().findFirst().orElseThrow().contains("| Default |");
            table.lines().skip(2).map(row -> row.split("\\|")).forEach(cells -> {
                String given = hasDefaults ? cells[2].strip().replaceAll("^(required|none)$|`", "") : "";
                KEY.matcher(cells[1]).results().forEach(key -> manual.defaults.put(key.group(1), given));
            });
        }
        return manual;
    }

    /** Leaves out rows that stand for a family of keys, which has no declaration. */
    public Manual besides(String... families) {
        for (String family : families)
            assertThat(defaults.remove(family)).as(family).isNotNull();
        return this;
    }

    /** For keys whose default the code works out, and the manual tells in words. */
    public Manual computing(String... keys) {
        for (String key : keys) assertThat(defaults.put(key, "")).as(key).isNotEmpty();
        return this;
    }

    public void assertLists(Collection<Setting<?>> settings) {
        var declared = new TreeMap<String, String>();
        settings.forEach(setting -> declared.put(setting.key(), Objects.requireNonNullElse(setting.defaultText(), "")));
        assertThat(defaults).isEqualTo(declared);
    }
}
