package dev.tailrace.publisher.source.mysql;

import static dev.tailrace.publisher.source.mysql.Catalog.inLowerCase;

import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Halts on a write that was logged as a statement on tables that are not captured, unless it cannot have reached one
 * that is: through a trigger, a view or a stored function. The catalog tells which of those there are now, and the
 * rest of the binlog which there were at the time.
 */
final class IndirectWrites {
    private static final String RIGHTS = """
            SELECT COUNT(*) FROM information_schema.user_privileges WHERE privilege_type IN ('SELECT', 'TRIGGER')
            AND REPLACE(grantee, '''', '') = CURRENT_USER()""";
    private static final String PASS_WRITES_ON = """
            SELECT event_object_schema, event_object_table FROM information_schema.triggers
            UNION ALL SELECT table_schema, table_name FROM information_schema.tables WHERE engine = 'MRG_MYISAM'""";
    private static final String RUN_WHEN_NAMED = """
            SELECT table_schema, table_name FROM information_schema.tables WHERE table_type = 'VIEW'
            UNION ALL SELECT routine_schema, routine_name FROM information_schema.routines WHERE routine_type <> 'PROCEDURE'""";

    /**
     * What holds for the statements between two places. Names are in lower case.
     *
     * @param gone the last place at which a name was dropped or moved
     * @param codeGone the last place at which a database lost a trigger, a view or a function, or was dropped
     */
    private record Evidence(
            Place from,
            Place until,
            List<TableName> passWritesOn,
            List<TableName> runWhenNamed,
            Map<TableName, Place> gone,
            Map<String, Place> codeGone) {}

    private final Database database;
    private final Binlog binlog;
    private final Catalog catalog;
    private final List<Glob> vouchedFor;
    private @Nullable Evidence evidence;

    IndirectWrites(Database database, Binlog binlog, Catalog catalog, List<Glob> vouchedFor) {
        this.database = database;
        this.binlog = binlog;
        this.catalog = catalog;
        this.vouchedFor = vouchedFor;
    }

    void requireNone(LoggedSql write, Group group) {
        Optional<TableName> suspect =
                write.tables().stream().filter(table -> !isExempt(table)).findFirst();
        if (suspect.isEmpty()) return;
        Optional<String> doubt = doubt(write, group.start());
        if (doubt.isEmpty()) return;
        throw Gap.halt(
                ("Transaction %s logged a write to %s as a statement, and it may have reached a captured table, as %s."
                                + " If you know that it did not, add that table to %s= in [source] and start again."
                                + " Otherwise set binlog_format=ROW for every session.")
                        .formatted(group, suspect.get(), doubt.get(), MySqlConnector.IGNORE_STATEMENTS_ON.key()));
    }

    /** The server's own tables take no triggers, and hosted servers write their heartbeats there as statements. */
    private boolean isExempt(TableName table) {
        String name = catalog.asStored(table).toString();
        return Catalog.isServersOwn(table) || vouchedFor.stream().anyMatch(glob -> glob.matches(name));
    }

    private Optional<String> doubt(LoggedSql write, Place at) {
        Evidence known = evidence;
        if (known == null || at.compareTo(known.from) < 0 || at.compareTo(known.until) >= 0) {
            if (!seesEverything()) {
                return Optional.of(
                        "the server hides triggers and functions from a user without GRANT SELECT, TRIGGER ON *.*");
            }
            evidence = known = gather(at);
        }
        List<TableName> written =
                write.tables().stream().map(Catalog::inLowerCase).toList();
        for (TableName table : known.passWritesOn) {
            if (written.contains(table)) return Optional.of(table + " has a trigger, or merges other tables");
        }
        for (TableName code : known.runWhenNamed) {
            if (write.names().contains(code.schema()) && write.names().contains(code.table()))
                return Optional.of("it names the view or function " + code);
        }
        for (TableName table : written) {
            if (known.gone.getOrDefault(table, at).compareTo(at) > 0)
                return Optional.of(table + " has been dropped or renamed since, with any triggers");
        }
        return known.codeGone.entrySet().stream()
                .filter(last ->
                        write.names().contains(last.getKey()) && last.getValue().compareTo(at) > 0)
                .findFirst()
                .map(last -> "a trigger, view or function of " + last.getKey() + " may have been dropped since");
    }

    private boolean seesEverything() {
        return database.value(RIGHTS).equals("2")
                && !database.variables("partial_revokes").containsValue("ON");
    }

    /** The catalog is read first, so that whatever it has lost is in the binlog before the end that is noted. */
    private Evidence gather(Place from) {
        List<TableName> passWritesOn = list(PASS_WRITES_ON);
        List<TableName> runWhenNamed = list(RUN_WHEN_NAMED);
        var found = new Evidence(from, binlog.end(), passWritesOn, runWhenNamed, new HashMap<>(), new HashMap<>());
        for (Place file : binlog.files()) {
            if (file.fileNumber() < from.fileNumber() || file.fileNumber() > found.until.fileNumber()) continue;
            Place start = file.file().equals(from.file()) ? from : Place.startOf(file.file());
            Dump.scan(database, start, found.until, (event, end) -> {
                if (event.isStatement()) note(LoggedSql.of(event, catalog::charsetOf), end, found);
            });
        }
        return found;
    }

    private static void note(LoggedSql sql, Place at, Evidence found) {
        switch (sql.meaning()) {
            case REPLACE -> sql.tables().forEach(table -> found.gone.put(inLowerCase(table), at));
            case DROP_CODE ->
                sql.tables()
                        .forEach(code -> found.codeGone.put(inLowerCase(code).schema(), at));
            case DROP_DATABASE -> found.codeGone.put(sql.subject().toLowerCase(Locale.ROOT), at);
            default -> {}
        }
    }

    private List<TableName> list(String sql) {
        return database.queryCatalog(sql, row -> inLowerCase(new TableName(row.getString(1), row.getString(2))));
    }
}
