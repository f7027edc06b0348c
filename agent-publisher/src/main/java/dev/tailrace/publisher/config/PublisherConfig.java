package dev.tailrace.publisher.config;

import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.log.LogFormat;
import dev.tailrace.control.metrics.MetricsAddress;
import dev.tailrace.publisher.format.FormatConfig;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.TargetConnector;
import dev.tailrace.publisher.snapshot.LoadSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A publisher's file, validated.
 *
 * @param takeOver whether a first start may adopt a bookmark that another tool left in the source
 * @param startPosition where {@code --restart=from_config} starts
 */
public record PublisherConfig(
        String name,
        Path file,
        Connector source,
        FormatConfig format,
        TargetConnector target,
        TableConfig tables,
        NameChecks names,
        boolean initialSnapshot,
        LoadSettings loads,
        boolean takeOver,
        Optional<String> startPosition,
        Thresholds thresholds,
        Optional<MetricsAddress> metrics,
        Optional<LogFormat> logFormat) {

    private enum Snapshot {
        INITIAL,
        NEVER
    }

    private static final Setting<String> NAME =
            Setting.of("name", PublisherConfig::checkName, "the publisher's name, and starts its topics' names");
    private static final Setting<SourceType> SOURCE_TYPE =
            Setting.choice("type", SourceType.class, "the kind of database");
    private static final Setting<Snapshot> SNAPSHOT = Setting.choice(
                    "snapshot", Snapshot.class, "whether the first start loads the tables")
            .orElse("initial");
    private static final Setting<Boolean> TAKE_OVER = Setting.flag(
                    "take_over", "whether the first start adopts another tool's slot, or else start_position")
            .orElse("no");
    private static final Setting<String> START_POSITION =
            Setting.text("start_position", "where --restart=from_config starts");
    private static final Setting<TargetType> TARGET_TYPE =
            Setting.choice("type", TargetType.class, "where messages go").orElse("kafka");

    static final List<Setting<?>> GLOBAL_SETTINGS =
            join(List.of(NAME, MetricsAddress.SETTING, LogFormat.SETTING), Thresholds.SETTINGS);

    public static PublisherConfig read(Path file) {
        return of(ConfigFile.read(file));
    }

    public static PublisherConfig of(ConfigFile file) {
        var sections = new Sections(file);
        Section global = file.global();
        Section source = sections.named("source");
        Section target = sections.named("target");
        SourceType sourceType = source.get(SOURCE_TYPE);
        TargetType targetType = target.get(TARGET_TYPE);
        global.refuseUnknownKeys(GLOBAL_SETTINGS, key -> false);
        source.refuseUnknownKeys(sourceSettings(sourceType), sourceType::passesOn);
        target.refuseUnknownKeys(targetSettings(targetType), targetType::passesOn);
        for (Section table : sections.tables().values()) {
            table.refuseUnknownKeys(tableSettings(targetType), key -> false);
        }
        String name = global.get(NAME);
        var tables = new TableConfig(name, source, target, sections.tables());
        FormatConfig format = FormatConfig.from(name, sections.named("format"));
        return new PublisherConfig(
                name,
                file.path(),
                sourceType.connector(name, source, tables.scope()),
                format,
                targetType.connector(name, target, tables, format),
                tables,
                new NameChecks(tables, sections),
                source.get(SNAPSHOT) == Snapshot.INITIAL,
                LoadSettings.from(source),
                source.get(TAKE_OVER),
                source.find(START_POSITION),
                Thresholds.from(global),
                global.find(MetricsAddress.SETTING),
                global.find(LogFormat.SETTING));
    }

    /** The socket on which the publisher of this file answers. */
    public Path linkSocket() throws IOException {
        return AgentLink.socketFor(file.toRealPath().toString());
    }

    static List<Setting<?>> sourceSettings(SourceType type) {
        return join(
                List.of(SOURCE_TYPE, SNAPSHOT, TAKE_OVER, START_POSITION),
                TableConfig.SOURCE_SETTINGS,
                LoadSettings.SETTINGS,
                type.settings());
    }

    static List<Setting<?>> targetSettings(TargetType type) {
        return join(List.of(TARGET_TYPE), TableConfig.ROUTE_SETTINGS, type.settings());
    }

    static List<Setting<?>> tableSettings(TargetType type) {
        return join(TableConfig.TABLE_SETTINGS, TableConfig.ROUTE_SETTINGS, type.tableSettings());
    }

    @SafeVarargs
    private static List<Setting<?>> join(List<? extends Setting<?>>... lists) {
        var all = new ArrayList<Setting<?>>();
        for (List<? extends Setting<?>> list : lists) all.addAll(list);
        return all;
    }

    private static String checkName(String name) {
        if (name.matches("[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")) return name;
        throw new IllegalArgumentException("Use up to 100 letters, digits, underscores, dots and hyphens.");
    }
}
