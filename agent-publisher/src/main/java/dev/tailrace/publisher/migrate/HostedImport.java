package dev.tailrace.publisher.migrate;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.source.hosted.KnownConnector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Carries over the source of a connector that Tailrace hosts. Most of its settings go to the same connector again. */
final class HostedImport {
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    /** Settings that the connector applies to its events before Tailrace sees them. */
    private static final String SHAPING =
            "(column|field|snapshot\\.select)\\..*|message\\.key\\.columns|converters|post\\.processors"
                    + "|(time\\.precision|(interval|binary)\\.handling)\\.mode|skip\\.messages\\.without\\.change";

    /** A URL may hold a password too. */
    private static final String SECRET = "(?i).*(password|secret|token|\\.url|connection\\.string)";

    private final KnownConnector kind;
    private final Foreign connector;
    private final Given given;
    private final Report report;
    private Optional<String> topicDatabase = Optional.empty();

    private HostedImport(KnownConnector kind, Foreign connector, Given given, Report report) {
        this.kind = kind;
        this.connector = connector;
        this.given = given;
        this.report = report;
    }

    /** Goes by the class's own name, as the Informix connector began in another package. */
    static Optional<HostedImport> of(String className, Foreign connector, Given given, Report report) {
        return Stream.of(
                        KnownConnector.INFORMIX,
                        KnownConnector.DB2,
                        KnownConnector.ORACLE,
                        KnownConnector.SQLSERVER,
                        KnownConnector.MONGODB)
                .filter(kind -> className.matches("(?i)(.*debezium\\.connector\\.\\w+\\.)?" + kind + "Connector"))
                .findFirst()
                .map(kind -> new HostedImport(kind, connector, given, report));
    }

    void carrySource(Draft draft, Foreign worker) {
        if (given.url().isPresent())
            throw Fault.halt("--url is not for this connector, whose own settings name the server.", "Leave it out.");
        draft.set("source", "type", "debezium");
        draft.set("source", "connector", kind.toString(), "Fetch it with: tailpub install " + kind);
        carryLogin(draft);
        updateOldKeys();
        passOn("field\\.name\\.adjustment\\.mode", SHAPING, draft);
        new DebeziumFilters(connector, draft).inAnyCase().carry(given.include());
        boolean loads = connector
                .takeChoice(
                        "snapshot.mode",
                        "initial",
                        "when_needed",
                        "always",
                        "no_data",
                        "never",
                        "schema_only",
                        "initial_schema_only")
                .map(mode -> mode.matches("initial|when_needed|always"))
                .orElse(true);
        draft.set("source", "snapshot", loads ? "initial" : "never");
        report.note("Debezium's offset is not taken over: the publisher "
                + (loads ? "loads the tables again" : "starts at the log's end")
                + ". Start it before you stop Debezium.");
        if (kind == KnownConnector.INFORMIX)
            report.note(
                    "Set cdc.stop.logging.on.close=false in Debezium first, or its stop turns full-row logging off.");
        if (kind == KnownConnector.MONGODB)
            report.note("A document is in after.document, not in after, and there is no updateDescription.");
        connector.leaveOutMatching(
                "database\\.history.*|schema\\.history\\.internal(\\.(kafka|file|producer|consumer)\\..*)?|offset\\..*",
                "offsets and schema history are kept with the checkpoint");
        connector.leaveOutMatching(
                "log\\.mining\\.query\\.filter\\.mode|filters\\.match\\.mode",
                "the tables are named by include= and exclude=");
        connector.leaveOutMatching("include\\.schema\\.changes", "there is no topic of schema changes");
        connector.leaveOutMatching(
                "unavailable\\.value\\.placeholder", "such a value is null, and listed in unavailable");
        connector.leaveOutMatching(
                "signal\\..*|incremental\\..*|notification\\..*", "--restart=snapshot loads the tables again");
        connector.leaveOutMatching(
                "tasks\\.max|database\\.server\\.id|extended\\.headers\\.enabled|retriable\\..*",
                "the publisher has no use for it");
        if (kind == KnownConnector.INFORMIX)
            connector.leaveOutMatching("cdc\\.stop\\.logging\\.on\\.close", "a stop must leave full-row logging on");
        connector
                .take("heartbeat.action.query")
                .ifPresent(query -> draft.set("source", "heartbeat.action.query", query));
        assumeJson(worker);
    }

    /** The database that comes before the schema in a topic's name, if one does. */
    Optional<String> topicDatabase() {
        return topicDatabase;
    }

    void passOnRest(Draft draft) {
        passOn("topic\\..*|transforms.*|predicates.*|header\\.converter.*", ".*\\..*", draft);
    }

    private void passOn(String except, String keys, Draft draft) {
        for (String key : connector.matching("(?!(?:" + except + ")$)(?:" + keys + ")")) {
            if (key.matches(SECRET))
                draft.setSecret("source", key, connector.takeExact(key).orElseThrow());
            else draft.set("source", key, connector.take(key).orElseThrow());
        }
    }

    private void carryLogin(Draft draft) {
        String prefix = kind == KnownConnector.MONGODB ? "mongodb." : "database.";
        Optional<String> user = connector.take(prefix + "user");
        given.user().or(() -> user).ifPresent(name -> draft.set("source", "user", name));
        given.writePassword(draft, () -> connector.takeExact(prefix + "password"));
        connector.leaveOutMatching(prefix + "password", "the command line replaces it");
        if (kind != KnownConnector.SQLSERVER) return;
        topicDatabase = connector.take("database.names");
        topicDatabase
                .or(() -> connector.take("database.dbname"))
                .ifPresent(name -> draft.set("source", "database.names", name));
    }

    private void updateOldKeys() {
        for (String key : connector.matching("\\w+\\.(whitelist|blacklist)")) {
            connector.rename(key, key.replace("whitelist", "include.list").replace("blacklist", "exclude.list"));
        }
        for (String list : List.of("include.list", "exclude.list")) {
            if (kind == KnownConnector.MONGODB) {
                connector.rename("database." + list, "schema." + list);
                connector.rename("collection." + list, "table." + list);
            } else if (kind == KnownConnector.INFORMIX) {
                // Its lists begin each name with the database.
                connector.rewrite(
                        "table." + list,
                        names -> names.replaceAll("(^|,)\\s*\\w+\\\\?\\.(?=\\w+\\\\?\\.(?!\\*))", "$1"));
            }
        }
        if (kind == KnownConnector.ORACLE && !connector.has("interval.handling.mode"))
            connector.put("interval.handling.mode", "numeric");
    }

    /** As in the worker's file that comes with Kafka. */
    private void assumeJson(Foreign worker) {
        for (String key : List.of("key.converter", "value.converter")) {
            if (connector.has(key) || worker.has(key)) continue;
            worker.put(key, JSON);
            report.note(key
                    + " is not set, so it is taken to be Kafka Connect's JSON converter. Check encoding= in [format].");
        }
    }
}
