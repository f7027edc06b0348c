package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What SQL tells of the server's binlog. */
final class Binlog {
    private static final Pattern FILE_AND_OFFSET = Pattern.compile("(.+\\.\\d{1,18}):(\\d{1,18})");

    private final Database database;

    Binlog(Database database) {
        this.database = database;
    }

    String statusQuery() {
        return database.isMariaDb() ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
    }

    /** The end of each file, oldest first. */
    List<Place> files() {
        return database.query("SHOW BINARY LOGS", row -> new Place(row.getString(1), row.getLong(2)));
    }

    Place end() {
        return database.first(statusQuery(), row -> new Place(row.getString(1), row.getLong(2)))
                .orElseThrow(() -> Fault.halt(database + " keeps no binlog.", "Start it with log_bin set."));
    }

    BinlogPosition now() {
        Gtids gtids = executed();
        return BinlogPosition.at(database.server(), end(), gtids);
    }

    /** Like {@link #now}, and fit to tell how far behind another position is. */
    BinlogPosition nowWithFiles() {
        BinlogPosition now = now();
        return new BinlogPosition(now.server(), now.place(), now.gtids(), null, null, files());
    }

    BinlogPosition oldest() {
        Place first = Place.startOf(files().get(0).file());
        if (database.isMariaDb()) return withMariaGtids(first).orElseThrow();
        return BinlogPosition.at(database.server(), first, gtidsIfOn("gtid_purged"));
    }

    /** Null where GTIDs are off. It has the commits under way too, which MySQL sends before it counts them as executed. */
    @Nullable
    Gtids logged() {
        if (database.isMariaDb()) return executed();
        String underWay = owned().replaceAll("#\\d+", "");
        Gtids executed = executed();
        return executed == null ? null : Gtids.parse(executed + "," + underWay, false);
    }

    /** MySQL's GTIDs whose commits are under way, each followed by {@code #} and its connection. */
    String owned() {
        return database.value("SELECT @@global.gtid_owned");
    }

    private @Nullable Gtids executed() {
        return database.isMariaDb()
                ? Gtids.parse(database.value("SELECT @@gtid_binlog_pos"), true)
                : gtidsIfOn("gtid_executed");
    }

    BinlogPosition parse(String text) {
        Matcher parts = FILE_AND_OFFSET.matcher(text);
        if (parts.matches()) {
            var place = new Place(parts.group(1), Long.parseLong(parts.group(2)));
            return withMariaGtids(place).orElse(BinlogPosition.at(database.server(), place, null));
        }
        try {
            return BinlogPosition.at(database.server(), oldest().place(), Gtids.parse(text, database.isMariaDb()));
        } catch (IllegalArgumentException e) {
            throw Fault.halt(
                    "[source] start_position: '" + text + "' is no position in the binlog of " + database.product()
                            + ".",
                    "Write a GTID set as the server prints it, or a file and an offset such as binlog.000042:157.");
        }
    }

    private Optional<BinlogPosition> withMariaGtids(Place place) {
        if (!database.isMariaDb()) return Optional.empty();
        String gtids = database.value("SELECT COALESCE(BINLOG_GTID_POS(?, ?), '?')", place.file(), place.offset());
        if (gtids.equals("?")) return Optional.empty();
        return Optional.of(BinlogPosition.at(database.server(), place, Gtids.parse(gtids, true)));
    }

    private @Nullable Gtids gtidsIfOn(String variable) {
        String gtids = database.value("SELECT IF(@@gtid_mode = 'ON', @@global." + variable + ", '?')");
        return gtids.equals("?") ? null : Gtids.parse(gtids, false);
    }
}
