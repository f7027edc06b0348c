package dev.tailrace.publisher.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.publisher.model.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A point in the binlog, between two transactions. Its GTIDs decide, and hold on any replica. Without them its place
 * does, on that one server.
 *
 * @param witness an earlier event of that server; meeting it again proves that history is the same
 * @param unfinished a transaction after this point of which a part is done
 * @param files the end of each of the server's files, where that is known. It is not stored
 */
record BinlogPosition(
        String server,
        Place place,
        @Nullable Gtids gtids,
        @Nullable Witness witness,
        @Nullable Unfinished unfinished,
        List<Place> files)
        implements Position {
    private static final String VERSION = "mysql1";

    record Witness(Place place, long fingerprint) {}

    record Unfinished(String transaction, long changesDone) {}

    record Stored(
            String server,
            Place place,
            @Nullable String gtids,
            boolean mariaDb,
            @Nullable Witness witness,
            @Nullable Unfinished unfinished) {}

    static BinlogPosition at(String server, Place place, @Nullable Gtids gtids) {
        return new BinlogPosition(server, place, gtids, null, null, List.of());
    }

    static BinlogPosition decode(String text) {
        if (!text.startsWith(VERSION + " ")) {
            throw Fault.halt(
                    "The checkpoint holds a position of kind " + text.split(" ", 2)[0]
                            + ", which this version cannot read.",
                    "Run the version of Tailrace that wrote it, or a later one.");
        }
        try {
            Stored stored = Json.MAPPER.readValue(text.substring(VERSION.length()), Stored.class);
            Gtids gtids = stored.gtids == null ? null : Gtids.parse(stored.gtids, stored.mariaDb);
            return new BinlogPosition(stored.server, stored.place, gtids, stored.witness, stored.unfinished, List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    BinlogPosition withUnfinished(@Nullable Unfinished other) {
        return new BinlogPosition(server, place, gtids, witness, other, files);
    }

    /** The unfinished transaction as a set of its own, if it has a GTID. */
    Optional<Gtids> unfinishedGtid() {
        if (gtids == null || unfinished == null) return Optional.empty();
        return Optional.of(Gtids.parse(unfinished.transaction, gtids instanceof MariaGtids));
    }

    @Override
    public String encode() {
        var stored = new Stored(
                server, place, Objects.toString(gtids, null), gtids instanceof MariaGtids, witness, unfinished);
        return VERSION + " " + new String(Json.bytes(stored), UTF_8);
    }

    @Override
    public boolean covers(Position other) {
        var that = (BinlogPosition) other;
        if (gtids != null && that.gtids != null) return gtids.contains(that.gtids);
        return server.equals(that.server) && place.compareTo(that.place) >= 0;
    }

    @Override
    public long bytesBefore(Position later) {
        var end = (BinlogPosition) later;
        if (covers(end) || !server.equals(end.server)) return 0;
        long wholeFiles = end.files.stream()
                .filter(file -> file.fileNumber() >= place.fileNumber() && file.fileNumber() < end.place.fileNumber())
                .mapToLong(Place::offset)
                .sum();
        return Math.max(0, wholeFiles + end.place.offset() - place.offset());
    }

    @Override
    public String toString() {
        return gtids == null || gtids.count() == 0 ? place.toString() : gtids.toString();
    }
}
