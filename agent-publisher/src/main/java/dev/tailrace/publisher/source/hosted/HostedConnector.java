package dev.tailrace.publisher.source.hosted;

import static dev.tailrace.publisher.source.LoginSettings.PASSWORD;
import static dev.tailrace.publisher.source.LoginSettings.PASSWORD_FILE;
import static dev.tailrace.publisher.source.LoginSettings.URL;
import static dev.tailrace.publisher.source.LoginSettings.USER;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Source;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code [source]} section for {@code type=debezium}. The plug-in is loaded at the first connection. */
public final class HostedConnector implements Connector {
    private static final Setting<String> CONNECTOR =
            Setting.of("connector", HostedConnector::checkName, "the connector's short name or class");
    private static final Setting<Path> PLUGINS =
            Setting.path("plugins", "the folder that holds each connector's folder");
    private static final Setting<String> SERVER =
            Setting.text("server", "what the checkpoint calls the server, in place of its address");

    public static final List<Setting<?>> SETTINGS =
            List.of(CONNECTOR, URL, USER, PASSWORD, PASSWORD_FILE, PLUGINS, SERVER);

    private final PluginFolder folder;
    private final HostedConfig config;
    private @Nullable SourcePlugin plugin;

    public HostedConnector(String publisher, Section section, Scope scope) {
        folder = PluginFolder.toLoad(section.findPath(PLUGINS), section.get(CONNECTOR));
        var properties = new ConnectorProperties(publisher, section, folder.kind(), folder.className(), scope);
        if (folder.kind() == KnownConnector.MONGODB) refuseUnmaskableFields(section, scope);
        String slot = properties.all().get("slot.name");
        String identity =
                "connector " + folder.name() + " at " + section.find(SERVER).orElse(properties.address())
                        + (properties.database().isEmpty() ? "" : ", database " + properties.database())
                        + (slot == null ? "" : ", slot " + slot);
        config = new HostedConfig(
                folder.kind(),
                folder.name(),
                folder.className(),
                properties.all(),
                section.entries().stream()
                        .map(Section.Entry::key)
                        .filter(HostedConnector::passesOn)
                        .toList(),
                properties.address(),
                properties.database(),
                identity,
                scope);
    }

    /** Whether a key of the section is the connector's. */
    public static boolean passesOn(String key) {
        return key.contains(".") || key.equals("converters");
    }

    @Override
    public synchronized Source connect() {
        if (plugin == null) plugin = folder.load();
        return plugin.connect(config);
    }

    /** A rule that names a document's id or a nested field would leave the value in the document. */
    private static void refuseUnmaskableFields(Section section, Scope scope) {
        scope.tables()
                .forEach((table, rules) -> rules.named().stream()
                        .filter(field -> field.contains(".")
                                || field.equals("_id")
                                || (field.equals("id")
                                        && (rules.hash().contains(field)
                                                || rules.redact().contains(field)
                                                || !rules.publishes(field))))
                        .findFirst()
                        .ifPresent(field -> {
                            throw section.error(
                                    CONNECTOR,
                                    "[table " + table + "] names " + field
                                            + ", but only a document's own top-level fields can be named there.",
                                    "Leave a nested field out with field.exclude.list=DATABASE.COLLECTION.PATH in [source].");
                        }));
    }

    private static String checkName(String name) {
        KnownConnector.of(name);
        return name;
    }
}
