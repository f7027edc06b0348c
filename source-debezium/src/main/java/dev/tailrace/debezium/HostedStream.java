package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.debezium.OffsetPosition.Offset;
import dev.tailrace.debezium.OffsetPosition.Stored;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Transaction;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns a connector's records into changes, and decides which of their offsets may be checkpointed: one from which the
 * connector will send everything that the listener has not had.
 *
 * <ul>
 *   <li>A change's offset counts once the change is handed over, and a heartbeat's at once. The two halves of a key
 *       change share one, and are handed over together.
 *   <li>In PostgreSQL only a commit's counts: a heartbeat can be ahead of the slot's backlog, and changes share LSNs.
 *   <li>During a snapshot the offset stays where the first attempt began, and is stored before the first row. A later
 *       attempt is followed by the log from there, or a row that was published and then deleted would never be deleted.
 * </ul>
 */
final class HostedStream implements ChangeStream {
    private static final String NEW_KEY_HEADER = "__debezium.newkey";
    private static final long BEHIND_MICROS = 1_000_000;
    private static final Duration FIRST_OFFSET_PATIENCE = Duration.ofSeconds(10);

    /** @param first the number of changes before it */
    private record Unit(List<Object> key, long first, long commitMicros) implements Transaction {
        @Override
        public String id() {
            return key.isEmpty() ? String.valueOf(first) : String.valueOf(key.get(0));
        }

        @Override
        public byte[] token() {
            return ByteBuffer.allocate(Long.BYTES).putLong(first).array();
        }

        @Override
        public String position(long ordinal) {
            return id() + ":" + (first + ordinal);
        }
    }

    private final Function<Feed.Start, Feed> feeds;
    private final HostedSource.History history;
    private final Envelopes envelopes;
    private final Dialect dialect;
    private final Stored from;
    private final Coverage scope;
    private volatile Feed feed;
    private volatile boolean closed;
    private List<SourceRecord> batch = List.of();
    private int next;
    private @Nullable Unit open;
    private @Nullable SourceRecord oldKeyHalf;
    private @Nullable Offset offset;
    private boolean loading;
    /** Present during a snapshot that the log from an earlier offset will follow. */
    private @Nullable LateDefinitions reload;

    private boolean mustCheckpoint;
    private long changes;
    private long changesAtOffset;
    private long lastCommitMicros;

    HostedStream(
            Stored from,
            Coverage scope,
            Function<Feed.Start, Feed> feeds,
            HostedSource.History history,
            Envelopes envelopes,
            Dialect dialect) {
        this.from = from;
        this.scope = scope;
        this.feeds = feeds;
        this.history = history;
        this.envelopes = envelopes;
        this.dialect = dialect;
        offset = from.offset();
        loading = from.loading();
        changes = from.changes();
        changesAtOffset = changes;
        if (loading && offset != null) reload = new LateDefinitions(history.entries(), offset);
        if (offset == null) history.clear();
        feed = loading ? feeds.apply(new Feed.Start(null, from.covered(), List.of())) : readLog();
        if (offset == null && !loading) awaitFirstRecord();
    }

    @Override
    public boolean poll(Listener listener) {
        if (closed)
            throw Fault.passing(
                    "The connector was stopped, as the target took no messages.", "Check the target.", null);
        if (mustCheckpoint && open == null) {
            mustCheckpoint = false;
            listener.checkpoint();
        }
        if (next == batch.size()) {
            if (loading && open != null) return commit(listener);
            if (!fetch()) return false;
            if (batch.isEmpty())
                return open != null && oldKeyHalf == null && !dialect.marksCommits() && commit(listener);
        }
        SourceRecord record = batch.get(next);
        Operation operation = Envelopes.operation(record);
        if (loading) load(record, operation, listener);
        else if (operation == null) notice(record, listener);
        else change(record, operation, listener);
        return true;
    }

    @Override
    public boolean isBehind() {
        return loading || System.currentTimeMillis() * 1000 - lastCommitMicros > BEHIND_MICROS;
    }

    /** A load with no row is not over until there is an offset to go on from. */
    @Override
    public Position position() {
        return new OffsetPosition(
                offset == null ? from : new Stored(offset, loading, loading ? from.covered() : scope, changesAtOffset),
                dialect.caughtUpMillis());
    }

    @Override
    public void forgetDefinitions() {
        // Each record brings its own.
    }

    @Override
    public void confirm(Position checkpoint) {
        Stored stored = ((OffsetPosition) checkpoint).stored();
        if (stored.offset() != null && !stored.loading()) feed.acknowledge(dialect.acknowledgement(stored.offset()));
    }

    @Override
    public void close() {
        closed = true;
        feed.close();
    }

    private Feed readLog() {
        return feeds.apply(new Feed.Start(offset, null, history.entries()));
    }

    /** A connector that starts at the log's end has not found it until then. */
    private void awaitFirstRecord() {
        try {
            long deadline = System.nanoTime() + FIRST_OFFSET_PATIENCE.toNanos();
            while (batch.isEmpty() && System.nanoTime() - deadline < 0) fetch();
        } catch (Fault e) {
            feed.close();
            throw e;
        }
    }

    private boolean fetch() {
        List<SourceRecord> records = feed.next();
        if (records == null) return false;
        batch = records;
        next = 0;
        for (String entry : feed.newHistory()) {
            if (reload == null) history.append(entry);
            else reload.keep(entry).ifPresent(history::append);
        }
        return true;
    }

    private void load(SourceRecord record, @Nullable Operation operation, Listener listener) {
        if (operation == null && Offset.of(record).inSnapshot()) next++;
        else if (operation != Operation.READ) endLoad(listener);
        else if (offset == null) advance(dialect.offsetAfter(record).afterSnapshot());
        else {
            next++;
            handOver(record, List.of(), System.currentTimeMillis() * 1000, listener);
            changesAtOffset = changes;
        }
    }

    /** At the first record after a snapshot, which is looked at again unless the log is to be read from earlier. */
    private void endLoad(Listener listener) {
        if (open != null) {
            commit(listener);
            return;
        }
        loading = false;
        if (reload == null) return;
        feed.close();
        batch = List.of();
        next = 0;
        reload = null;
        listener.checkpoint();
        feed = readLog();
    }

    private void notice(SourceRecord record, Listener listener) {
        next++;
        boolean ends = dialect.isCommit(record);
        if (ends || (!dialect.marksCommits() && oldKeyHalf == null && Envelopes.isHeartbeat(record)))
            advance(dialect.offsetAfter(record));
        dialect.observe(record);
        if (ends && open != null) commit(listener);
    }

    /** Ends a transaction or adds to one, never both, as the position between two must be seen. */
    private void change(SourceRecord record, Operation operation, Listener listener) {
        List<Object> key = envelopes.transaction(record);
        if (open != null
                && oldKeyHalf == null
                && !dialect.marksCommits()
                && (key.isEmpty() || !key.equals(open.key()))) {
            commit(listener);
            return;
        }
        next++;
        if (operation == Operation.DELETE && record.headers().lastWithName(NEW_KEY_HEADER) != null) {
            oldKeyHalf = record;
            return;
        }
        handOver(record, key, Envelopes.commitMicros(record), listener);
        if (!dialect.marksCommits()) advance(dialect.offsetAfter(record));
    }

    private void handOver(SourceRecord record, List<Object> key, long commitMicros, Listener listener) {
        lastCommitMicros = commitMicros;
        Unit unit = open != null ? open : new Unit(key, changes, commitMicros);
        Change change = envelopes.change(record, oldKeyHalf, unit, ++changes - unit.first());
        oldKeyHalf = null;
        if (change == null) return;
        open = unit;
        listener.change(change);
    }

    private void advance(Offset to) {
        mustCheckpoint |= offset == null;
        offset = to;
        changesAtOffset = changes;
    }

    private boolean commit(Listener listener) {
        listener.commit(requireNonNull(open));
        open = null;
        return true;
    }
}
