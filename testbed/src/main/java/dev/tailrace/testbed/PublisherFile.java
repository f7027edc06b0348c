package dev.tailrace.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** A publisher's config file. It begins with the required keys alone, for every table of one database. */
public final class PublisherFile {
    private final String name;
    private final String schema;
    private final Path path;
    private final Map<String, Map<String, String>> sections = new LinkedHashMap<>();

    public PublisherFile(Path folder, String name, Database database, KafkaBroker broker) {
        this(folder, name, database);
        set("target", "bootstrap.servers", broker.bootstrapServers());
    }

    /** For a publisher that writes files. */
    public PublisherFile(Path folder, String name, Database database, Path directory) {
        this(folder, name, database);
        set("target", "type", "file");
        set("target", "directory", directory.toString());
    }

    /** Says nothing yet of how the database is reached. */
    public PublisherFile(Path folder, String name, String schema, KafkaBroker broker) {
        this(folder, name, schema);
        set("target", "bootstrap.servers", broker.bootstrapServers());
    }

    private PublisherFile(Path folder, String name, Database database) {
        this(folder, name, database.schema());
        set("source", "type", database.type());
        set("source", "url", database.url());
        set("source", "user", database.user());
    }

    private PublisherFile(Path folder, String name, String schema) {
        this.name = name;
        this.schema = schema;
        this.path = folder.resolve(name + ".cfg");
        section("");
        set("source", "include", schema + ".*");
    }

    public String name() {
        return name;
    }

    /** The default topic of a table. */
    public String topic(String table) {
        return name + "." + schema + "." + table;
    }

    /** The section "" holds the global keys. */
    public PublisherFile set(String section, String key, String value) {
        section(section).put(key, value);
        return this;
    }

    public PublisherFile unset(String section, String key) {
        section(section).remove(key);
        return this;
    }

    /** Writes the file and returns its path, for a command line. */
    public String save() {
        var text = new StringBuilder("name=" + name + "\n");
        sections.forEach((section, keys) -> {
            if (!section.isEmpty()) text.append("\n[" + section + "]\n");
            keys.forEach((key, value) -> text.append(key + "=" + value + "\n"));
        });
        return Unchecked.get(() -> Files.writeString(path, text)).toString();
    }

    private Map<String, String> section(String section) {
        return sections.computeIfAbsent(section, absent -> new LinkedHashMap<>());
    }
}
