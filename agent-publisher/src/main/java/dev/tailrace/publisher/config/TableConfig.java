package dev.tailrace.publisher.config;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.Secret;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Names;
import dev.tailrace.publisher.model.Route;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.select.Selection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the config says about tables: which are published, with which columns, and to where. */
public final class TableConfig {
    private static final Setting<List<Glob>> INCLUDE =
            Setting.of("include", TableConfig::patterns, "the tables to publish, such as public.*");
    static final Setting<List<Glob>> EXCLUDE =
            Setting.of("exclude", TableConfig::patterns, "tables to leave out").orElse("");
    private static final Setting<String> TOPIC =
            Setting.of("topic", TableConfig::template, "the topic's name").orElse("{name}.{schema}.{table}");
    static final Setting<Integer> PARTITION = Setting.integer("partition", 0, 100_000, "the one partition to write to");
    private static final Setting<List<String>> KEY =
            Setting.of("key", TableConfig::distinct, "the key's columns").orElse("");
    private static final Setting<List<String>> INCLUDE_COLUMNS =
            columns("include_columns", "the only columns to publish");
    private static final Setting<List<String>> EXCLUDE_COLUMNS = columns("exclude_columns", "columns to leave out");
    private static final Setting<List<String>> REDACT_COLUMNS =
            columns("redact_columns", "columns whose values are replaced by ***");
    private static final Setting<List<String>> HASH_COLUMNS =
            columns("hash_columns", "columns whose values are replaced by a keyed hash");
    private static final Setting<List<String>> TEXT_COLUMNS =
            columns("text_columns", "columns to publish as the source's text");
    private static final Setting<String> HASH_KEY = Setting.text("hash_key", "the secret for hash_columns");
    private static final Setting<Path> HASH_KEY_FILE = Setting.path("hash_key_file", "a file that holds that secret");
    private static final Setting<Boolean> INSERT_ONLY = Setting.flag(
                    "insert_only", "whether updates and deletes are left out")
            .orElse("no");
    static final Setting<Boolean> OPTIONAL =
            Setting.flag("optional", "whether the table may be missing").orElse("no");
    private static final Setting<String> ACCEPT_SCHEMA =
            Setting.text("accept_schema", "the id of an incompatible change to go ahead with");
    private static final List<Setting<List<String>>> COLUMN_LISTS =
            List.of(INCLUDE_COLUMNS, EXCLUDE_COLUMNS, REDACT_COLUMNS, HASH_COLUMNS, TEXT_COLUMNS);

    /** Quoted, with a comment after it, or two patterns with no comma between them. */
    private static final Pattern MISTYPED_PATTERN =
            Pattern.compile("(.*\\.)?[\"'`].*[\"'`](\\..*)?|.*\\s(#|;|--).*|[^.]*\\.[^;\\s]*[;\\s].*\\..*");

    static final List<Setting<?>> SOURCE_SETTINGS = List.of(INCLUDE, EXCLUDE);
    static final List<Setting<?>> ROUTE_SETTINGS = List.of(TOPIC);
    static final List<Setting<?>> TABLE_SETTINGS = Stream.<Setting<?>>concat(
                    COLUMN_LISTS.stream(),
                    Stream.of(KEY, HASH_KEY, HASH_KEY_FILE, INSERT_ONLY, OPTIONAL, ACCEPT_SCHEMA))
            .toList();

    private final String publisher;

    private final Section target;
    private final Map<String, Section> sections;
    private final Map<String, String> hashKeys = new HashMap<>();
    private final Scope scope;

    TableConfig(String publisher, Section source, Section target, Map<String, Section> sections) {
        this.publisher = publisher;

        this.target = target;
        this.sections = sections;
        var rules = new HashMap<String, TableRules>();
        sections.forEach((name, section) -> rules.put(name, rules(name, section)));
        scope = new Scope(source.get(INCLUDE), source.get(EXCLUDE), rules);
        if (scope.include().isEmpty())
            throw source.error(INCLUDE, "this names no table.", "Write SCHEMA.TABLE, or *.* for all.");
        route(new TableName("", "")); // Parses the keys that all tables share.
    }

    public Scope scope() {
        return scope;
    }

    public Route route(TableName table) {
        Optional<Section> own = section(table);
        String topic = own.flatMap(section -> section.find(TOPIC))
                .orElse(target.get(TOPIC))
                .replace("{name}", publisher)
                .replace("{schema}", Names.topicPart(table.schema()))
                .replace("{table}", Names.topicPart(table.table()));
        return new Route(
                Names.fitTopic(topic),
                own.flatMap(section -> section.find(PARTITION))
                        .or(() -> target.find(PARTITION))
                        .orElse(null));
    }

    public List<String> topics(Collection<TableName> tables) {
        return tables.stream().map(table -> route(table).topic()).distinct().toList();
    }

    /** Applies the table's rules to one version of it; halts if they do not fit. */
    public Selection select(Table table) {
        try {
            return new Selection(
                    table,
                    scope.rules(table.name()),
                    hashKeys.getOrDefault(table.name().toString(), ""));
        } catch (Fault e) {
            throw section(table.name())
                    .map(section -> section.error(e.problem(), e.repair()))
                    .orElse(e);
        }
    }

    public boolean acceptsSchema(TableName table, String id) {
        return section(table)
                .flatMap(section -> section.find(ACCEPT_SCHEMA))
                .map(Setting::splitList)
                .orElse(List.of())
                .contains(id);
    }

    public boolean hidesAnything() {
        return scope.tables().values().stream().anyMatch(TableRules::hidesAnything);
    }

    public boolean hasSection(TableName table) {
        return section(table).isPresent();
    }

    /** Tables may share a topic. A name with several dots counts in each of its readings. */
    Map<String, List<Section>> sectionsByTopic() {
        var byTopic = new HashMap<String, List<Section>>();
        sections.forEach((name, section) -> readings(name)
                .forEach(table -> byTopic.computeIfAbsent(route(table).topic(), topic -> new ArrayList<>())
                        .add(section)));
        return byTopic;
    }

    private Optional<Section> section(TableName table) {
        return Optional.ofNullable(sections.get(table.toString()));
    }

    private TableRules rules(String name, Section section) {
        Set<String> mayBeMissing = COLUMN_LISTS.stream()
                .flatMap(list -> section.get(list).stream())
                .filter(column -> column.endsWith("?"))
                .map(TableConfig::bare)
                .collect(Collectors.toSet());
        Function<Setting<List<String>>, Set<String>> names =
                list -> section.get(list).stream().map(TableConfig::bare).collect(Collectors.toSet());
        if (!section.get(HASH_COLUMNS).isEmpty()) {
            hashKeys.put(
                    name,
                    Secret.find(section, HASH_KEY, HASH_KEY_FILE)
                            .filter(key -> !key.isEmpty())
                            .orElseThrow(() -> section.error(
                                    HASH_COLUMNS,
                                    "a hash without a secret can be reversed by guessing.",
                                    "Add hash_key_file= or hash_key=.")));
        }
        for (Setting<?> secret : List.of(HASH_KEY, HASH_KEY_FILE)) {
            if (!hashKeys.containsKey(name) && section.find(secret).isPresent())
                throw section.error(secret, "nothing is hashed.", "Add hash_columns=, or remove this key.");
        }
        for (Setting<?> setting : List.of(OPTIONAL, TOPIC, PARTITION))
            section.find(setting); // Fails now, not at the first change.
        return new TableRules(
                section.get(KEY),
                names.apply(INCLUDE_COLUMNS),
                names.apply(EXCLUDE_COLUMNS),
                names.apply(REDACT_COLUMNS),
                names.apply(HASH_COLUMNS),
                names.apply(TEXT_COLUMNS),
                mayBeMissing,
                section.get(INSERT_ONLY));
    }

    /** Any dot may be the one between schema and table. */
    static Stream<TableName> readings(String name) {
        return IntStream.range(0, name.length())
                .filter(dot -> name.charAt(dot) == '.')
                .mapToObj(dot -> new TableName(name.substring(0, dot), name.substring(dot + 1)));
    }

    private static String bare(String column) {
        return column.endsWith("?") ? column.substring(0, column.length() - 1) : column;
    }

    private static List<String> distinct(String text) {
        List<String> names = Setting.splitList(text);
        if (Set.copyOf(names).size() == names.size()) return names;
        throw new IllegalArgumentException("Name each column once.");
    }

    private static Setting<List<String>> columns(String key, String help) {
        return Setting.list(key, help).orElse("");
    }

    /** What is refused here would match nothing, and an exclusion that matches nothing would publish the table. */
    private static List<Glob> patterns(String text) {
        List<String> patterns = Setting.splitList(text);
        if (patterns.stream()
                .anyMatch(pattern -> !pattern.contains(".")
                        || MISTYPED_PATTERN.matcher(pattern).matches())) {
            throw new IllegalArgumentException("Write SCHEMA.TABLE, unquoted, between commas; * stands for any text.");
        }
        return patterns.stream().map(Glob::new).toList();
    }

    private static String template(String text) {
        if (text.matches("([A-Za-z0-9._-]|\\{(name|schema|table)})+") && !text.matches("\\.\\.?|_tailrace\\..*"))
            return text;
        throw new IllegalArgumentException(
                "Use letters, digits, dots, underscores, hyphens, {name}, {schema} and {table}.");
    }
}
