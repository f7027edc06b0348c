package dev.tailrace.publisher.source.mysql;

import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The events under one GTID: a transaction, one phase of an XA transaction, or a statement that stands alone. */
final class Group {
    enum Outcome {
        COMMIT,
        ROLLBACK,
        XA_PREPARE,
        XA_COMMIT,
        XA_ROLLBACK
    }

    private static final int MARIA_STANDS_ALONE = 1;
    /** MySQL's logical clock: its kind and two counters. */
    private static final int CLOCK_BYTES = 17;

    private static final int TIME_BYTES = 7;
    private static final long HAS_ORIGINAL_TIME = 1L << 55;

    final HeldRows rows = new HeldRows();

    final BinlogPosition.Witness opening;
    final long serverId;
    Gtids.@Nullable Gtid gtid;
    long commitMicros;
    long thread;
    /** Whether it goes on past its first statement. */
    boolean begun;

    @Nullable
    TableName truncated;

    /** The tables that it gave other rows without listing them. */
    @Nullable
    Predicate<TableName> replaced;

    Outcome outcome = Outcome.COMMIT;

    @Nullable
    String xid;

    /** @param end of its first event */
    Group(Event first, Place end) {
        opening = new BinlogPosition.Witness(new Place(end.file(), end.offset() - first.size()), first.fingerprint());
        serverId = first.serverId();
        commitMicros = TimeUnit.SECONDS.toMicros(first.seconds());
        Cursor body = first.body();
        switch (first.type()) {
            case Event.MARIA_GTID -> readMaria(body);
            case Event.TAGGED_GTID -> readTagged(body);
            case Event.GTID, Event.ANONYMOUS_GTID -> readMySql(body);
            default -> {}
        }
    }

    Place start() {
        return opening.place();
    }

    private void readMaria(Cursor body) {
        long number = body.number(Long.BYTES);
        gtid = new Gtids.Gtid(body.number(Integer.BYTES) + "-" + serverId + "-", number);
        begun = (body.int8() & MARIA_STANDS_ALONE) == 0;
    }

    private void readMySql(Cursor body) {
        body.skip(1);
        ByteBuffer source = ByteBuffer.wrap(body.take(2 * Long.BYTES));
        long number = body.number(Long.BYTES);
        if (number != 0) gtid = new Gtids.Gtid(new UUID(source.getLong(), source.getLong()) + ":", number);
        body.skip(CLOCK_BYTES);
        long here = body.number(TIME_BYTES);
        long original = (here & HAS_ORIGINAL_TIME) == 0 ? 0 : body.number(TIME_BYTES);
        commitMicros = original != 0 ? original : here & ~HAS_ORIGINAL_TIME;
    }

    private void readTagged(Cursor body) {
        try {
            GtidTaggedEventData event =
                    new GtidTaggedEventDataDeserializer().deserialize(new ByteArrayInputStream(body.take(body.left())));
            String tag = event.getMySqlGtid().getTag();
            gtid = new Gtids.Gtid(
                    event.getMySqlGtid().getServerId() + ":" + (tag == null ? "" : tag + ":"),
                    event.getMySqlGtid().getTransactionId());
            commitMicros = event.getOriginalCommitTimestamp();
        } catch (IOException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Names it for people. */
    @Override
    public String toString() {
        return gtid == null ? start().toString() : gtid + " (" + start() + ")";
    }
}
