package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import java.util.List;

/** Whether the server's binlog goes on from a checkpoint. */
final class History {
    private final Database database;
    private final Binlog binlog;

    History(Database database, Binlog binlog) {
        this.database = database;
        this.binlog = binlog;
    }

    /** The present position, with the header of its file as the witness. */
    BinlogPosition mark() {
        BinlogPosition now = binlog.now();
        var witness = witnessAt(Place.startOf(now.place().file()));
        return new BinlogPosition(now.server(), now.place(), now.gtids(), witness, null, List.of());
    }

    /**
     * Halts unless the server has all that the checkpoint has. GTIDs alone do not show that: a restored copy gives the
     * same numbers to other transactions, and so do any two MariaDB servers with one {@code server_id}.
     */
    void requireKin(BinlogPosition checkpoint) {
        Gtids ours = checkpoint.gtids();
        Gtids theirs = binlog.logged();
        boolean sameServer = checkpoint.server().equals(database.server());
        if (ours != null && theirs == null) {
            throw Fault.halt(
                    database + " has GTIDs off, but the checkpoint is the GTID set " + ours + ".",
                    "Turn gtid_mode on again.");
        }
        if (ours != null && theirs != null && !theirs.contains(ours))
            throw foreign(checkpoint, "it has only '" + theirs + "'");
        if (theirs != null && !checkpoint.unfinishedGtid().stream().allMatch(theirs::contains))
            throw lacksUnfinished(checkpoint);
        if (!sameServer && (ours == null || ours.count() == 0))
            throw foreign(checkpoint, "that is a place in the binlog of " + checkpoint.server());
        BinlogPosition.Witness witness = checkpoint.witness();
        if (sameServer && witness != null && !isPurged(witness.place()) && !holds(witness)) {
            throw foreign(checkpoint, "the event that was read at " + witness.place() + " is not there");
        }
    }

    void requireNoGap(BinlogPosition checkpoint) {
        requireKin(checkpoint);
        BinlogPosition oldest = binlog.oldest();
        if (!checkpoint.covers(oldest)) {
            throw Gap.halt("%s has purged changes after the checkpoint %s: its binlog begins after %s."
                    .formatted(database, checkpoint, oldest));
        }
    }

    static Fault lacksUnfinished(BinlogPosition checkpoint) {
        return Gap.halt("The server lacks transaction %s, of which a part was published."
                .formatted(checkpoint.unfinishedGtid().orElseThrow()));
    }

    private boolean isPurged(Place place) {
        return place.fileNumber() < binlog.files().get(0).fileNumber();
    }

    private boolean holds(BinlogPosition.Witness witness) {
        try {
            return witness.place().compareTo(binlog.end()) < 0 && witness.equals(witnessAt(witness.place()));
        } catch (Fault e) {
            if (Gap.is(e)) return isPurged(witness.place());
            throw e;
        }
    }

    private BinlogPosition.Witness witnessAt(Place place) {
        try (var dump = Dump.from(database, place)) {
            Event event = dump.await();
            while (event.isPreamble() && !(event.type() == Event.FORMAT && place.offset() == Place.FIRST_OFFSET))
                event = dump.await();
            return new BinlogPosition.Witness(place, event.fingerprint());
        }
    }

    private Fault foreign(BinlogPosition checkpoint, String evidence) {
        return Gap.halt("%s is another server, or was rewound or reset: its history lacks the checkpoint %s, as %s."
                .formatted(database, checkpoint, evidence));
    }
}
