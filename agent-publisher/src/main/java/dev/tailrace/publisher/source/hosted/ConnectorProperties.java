package dev.tailrace.publisher.source.hosted;

import static dev.tailrace.publisher.source.LoginSettings.PASSWORD;
import static dev.tailrace.publisher.source.LoginSettings.PASSWORD_FILE;
import static dev.tailrace.publisher.source.LoginSettings.URL;
import static dev.tailrace.publisher.source.LoginSettings.USER;

import dev.tailrace.control.config.Secret;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.source.postgres.PostgresConnector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out a connector's settings: ours that are safer than its own, then the config's, and those that hosting needs. */
final class ConnectorProperties {
    private static final String FILE_SUFFIX = "_file";
    private static final String MONGODB_URL = "mongodb.connection.string";
    private static final Pattern PLAIN_URL =
            Pattern.compile("(?:jdbc:)?[\\w-]+://(\\[[^]]+]|[^:/@;?]+)(?::(\\d{1,5}))?/([^/:;?]+)");

    private static final Map<String, String> DEFAULTS = Map.of(
            "heartbeat.interval.ms", "1000",
            "poll.interval.ms", "100",
            "max.queue.size.in.bytes", "67108864",
            "event.converting.failure.handling.mode", "fail");

    private static final Map<String, String> FIXED = Map.of(
            "skipped.operations", "none",
            "tombstones.on.delete", "false",
            "include.schema.changes", "false",
            "provide.transaction.metadata", "false",
            "extended.headers.enabled", "false",
            "event.processing.failure.handling.mode", "fail",
            "field.name.adjustment.mode", "none",
            "retriable.restart.connector.wait.ms", "100",
            "tasks.max", "1");

    /** Keys that mean nothing here or would undo a guarantee, as regular expressions, each with what to do instead. */
    private static final List<Map.Entry<String, String>> REFUSED = List.of(
            Map.entry(
                    "(table|collection|schema|database)\\.((in|ex)clude\\.list|(white|black)list)",
                    "Use include= and exclude=."),
            Map.entry("(column|field)\\.(white|black)list", "Write it as include.list or exclude.list."),
            Map.entry("snapshot\\.mode.*", "Use snapshot=initial or snapshot=never."),
            Map.entry("topic\\..*|database\\.server\\.name", "Use name=, and topic= in [target]."),
            Map.entry("connector\\.class", "Use connector=."),
            Map.entry(
                    "(transforms|predicates|(key|value|header)\\.converter)(\\..*)?",
                    "Use [format], and [table] sections."),
            Map.entry(
                    "skipped\\.operations|tombstones\\.on\\.delete|provide\\.transaction\\.metadata",
                    "Use skip_operations=, tombstones= or transaction_metadata= in [format]."),
            Map.entry(
                    "offset\\..*|database\\.history.*|schema\\.history\\.internal(\\.(kafka|file|producer|consumer)\\..*)?",
                    "Remove it: offsets and schema history are kept with the checkpoint."),
            Map.entry("(signal|incremental|notification)\\..*", HostedSource.RELOAD),
            Map.entry(
                    "flush\\.lsn\\.source|unavailable\\.value\\.placeholder|errors\\..*|producer\\..*", "Remove it."));

    private static final List<String> HIDING =
            List.of("column.exclude.list", "column.include.list", "field.exclude.list");

    private final Section section;
    private final KnownConnector kind;
    private final Map<String, String> properties = new TreeMap<>(DEFAULTS);

    ConnectorProperties(String publisher, Section section, KnownConnector kind, String className, Scope scope) {
        this.section = section;
        this.kind = kind;
        var fixed = new HashMap<>(FIXED);
        fixed.putAll(kind.fixedSettings());
        properties.putAll(kind.saferDefaults());
        properties.putAll(fixed);
        if (kind == KnownConnector.POSTGRES) {
            String ownName = PostgresConnector.ownName(publisher);
            properties.putAll(Map.of("slot.name", ownName, "publication.name", ownName));
        }
        if (kind.port() > 0 && kind != KnownConnector.MONGODB)
            properties.put("database.port", String.valueOf(kind.port()));
        readLogin();
        for (Section.Entry entry : section.entries()) {
            if (HostedConnector.passesOn(entry.key())) pass(entry, fixed);
        }
        properties.put("connector.class", className);
        properties.put("name", publisher);
        properties.put("topic.prefix", publisher);
        properties.put(
                kind == KnownConnector.MONGODB ? "collection.include.list" : "table.include.list",
                TablePatterns.regex(scope, kind));
    }

    Map<String, String> all() {
        return Map.copyOf(properties);
    }

    /** With no user or password. */
    String address() {
        String url = properties.get(kind == KnownConnector.MONGODB ? MONGODB_URL : "database.url");
        if (url != null)
            return url.replaceFirst(".*@", "").replaceFirst(".*?//", "").replaceFirst("[/?;].*", "");
        String host = properties.get("database.hostname");
        if (host == null || kind == KnownConnector.MONGODB) {
            throw section.error(
                    "url is missing.",
                    kind == KnownConnector.MONGODB
                            ? "Add url=mongodb://HOST:PORT/?replicaSet=NAME."
                            : "Add url=" + kind + "://HOST:PORT/DATABASE, or the connector's own database.* keys.");
        }
        return host + ":" + properties.getOrDefault("database.port", "");
    }

    String database() {
        return properties.getOrDefault("database.pdb.name", properties.getOrDefault(databaseKey(), ""));
    }

    private String databaseKey() {
        return kind == KnownConnector.SQLSERVER ? "database.names" : "database.dbname";
    }

    private void readLogin() {
        String prefix = kind == KnownConnector.MONGODB ? "mongodb." : "database.";
        section.find(USER).ifPresent(user -> properties.put(prefix + "user", user));
        Secret.find(section, PASSWORD, PASSWORD_FILE)
                .ifPresent(password -> properties.put(prefix + "password", password));
        section.find(URL).ifPresent(this::readUrl);
    }

    private void readUrl(String url) {
        if (kind == KnownConnector.MONGODB) {
            properties.put(MONGODB_URL, url);
            return;
        }
        Matcher parts = PLAIN_URL.matcher(url);
        if (!parts.matches()) {
            throw section.error(
                    URL,
                    "this is not of the form " + kind + "://HOST:PORT/DATABASE.",
                    "Give anything else in user=, password_file= and the connector's own database.* keys.");
        }
        properties.put("database.hostname", parts.group(1));
        if (parts.group(2) != null) properties.put("database.port", parts.group(2));
        properties.put(databaseKey(), parts.group(3));
    }

    private void pass(Section.Entry entry, Map<String, String> allFixed) {
        String key = entry.key().replaceFirst(FILE_SUFFIX + "$", "");
        String value = Secret.find(section, Setting.text(key, ""), Setting.path(key + FILE_SUFFIX, ""))
                .orElse("");
        if (value.isEmpty()) return;
        String fixed = allFixed.get(key);
        for (Map.Entry<String, String> refused : REFUSED) {
            if (key.matches(refused.getKey()))
                throw section.error(entry, "a hosted connector does not take this key.", refused.getValue());
        }
        // A connector ignores a key that it does not know, and would then publish what this one should hide.
        String meant = HIDING.contains(key) ? "" : Text.didYouMean(key, HIDING).strip();
        if (!meant.isEmpty()) throw section.error(entry, "unknown key.", meant);
        if (fixed != null && !value.matches(key.equals("capture.mode") ? fixed + ".*" : Pattern.quote(fixed))) {
            throw section.error(entry, "a hosted connector needs this to be " + fixed + ".", "Remove it.");
        }
        if (key.equals("heartbeat.interval.ms") && !value.matches("[1-9]\\d*")) {
            throw section.error(entry, "without heartbeats the checkpoint stands still.", "Write a positive number.");
        }
        if (kind == KnownConnector.POSTGRES && key.matches("heartbeat\\.action\\.query|message\\.prefix\\..*")) {
            throw section.error(entry, "the publisher has a heartbeat message of its own.", "Remove it.");
        }
        if (key.equals("database.names") && value.contains(",")) {
            throw section.error(entry, "a publisher reads one database.", "Give each a publisher of its own.");
        }
        properties.put(key, value);
    }
}
