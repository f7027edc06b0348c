package dev.tailrace.publisher.source.postgres;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Turns pgoutput's messages into changes. */
final class PgStream implements ChangeStream {
    private static final long BEHIND_MICROS = 200_000;
    private static final int LARGE_MESSAGE_BYTES = 1 << 16;

    private final WalConnection connection;
    private final StreamCursor cursor;
    private final Catalog catalog;
    private final Scope scope;
    private final AtomicBoolean textOnly;
    private final Inbox inbox;
    private final ToastReader toast;

    /** By relation id; a table out of scope has no entry. */
    private final Map<Integer, StreamedTable> tables = new HashMap<>();

    private final Map<Integer, Pgoutput.Description> descriptions = new HashMap<>();
    private @Nullable StreamedTable lastTable;
    private int lastTableId;
    private long previousCommitLsn;
    private Pgoutput.@Nullable Replicated origin;
    private boolean delivered;
    private boolean behind;

    PgStream(
            WalConnection connection,
            StreamCursor cursor,
            Database sql,
            Catalog catalog,
            Scope scope,
            AtomicBoolean textOnly) {
        this.connection = connection;
        this.cursor = cursor;
        this.catalog = catalog;
        this.scope = scope;
        this.textOnly = textOnly;
        inbox = new Inbox(connection);
        toast = new ToastReader(sql, catalog, inbox);
    }

    @Override
    public boolean poll(Listener listener) {
        byte[] message = next();
        if (message == null) return false;
        switch (Pgoutput.tag(message)) {
            case Pgoutput.INSERT -> {
                return write(Operation.INSERT, message, listener);
            }
            case Pgoutput.UPDATE -> {
                return write(Operation.UPDATE, message, listener);
            }
            case Pgoutput.DELETE -> delete(message, listener);
            case Pgoutput.TRUNCATE -> truncate(message, listener);
            case Pgoutput.BEGIN -> begin(message);
            case Pgoutput.COMMIT -> commit(message, listener);
            case Pgoutput.KEEPALIVE -> cursor.advance(Pgoutput.lsn(message));
            case Pgoutput.RELATION -> relation(message, listener);
            case Pgoutput.TYPE -> catalog.forgetTypes();
            case Pgoutput.ORIGIN -> origin = Pgoutput.origin(message);
            default ->
                throw Fault.halt(
                        "PostgreSQL sent a message of unknown kind %d after %s."
                                .formatted(Pgoutput.tag(message), position()),
                        "Upgrade Tailrace to a version that knows this server.");
        }
        return true;
    }

    private byte @Nullable [] next() {
        try {
            return inbox.take();
        } catch (Fault e) {
            throw explain(e);
        }
    }

    private Fault explain(Fault failure) {
        if (Database.hasState(failure, "42883") && !textOnly.get()) return switchToText("A published type");
        if (Database.hasState(failure, "42704")) {
            return Gap.halt(failure.problem()
                    + " The slot holds changes from before the publication was made, which cannot be decoded.");
        }
        if (Database.hasState(failure, "58P01")) {
            return Gap.halt(failure.problem() + " The changes after " + position() + " cannot be read.");
        }
        return failure;
    }

    private Fault switchToText(String culprit) {
        textOnly.set(true);
        return Fault.passing(culprit + " has no binary form.", "The stream goes on in text form.", null);
    }

    private void begin(byte[] message) {
        PgTransaction transaction = Pgoutput.begin(message);
        cursor.begin(transaction);
        origin = null;
        behind = Pgoutput.sentMicros(message) - transaction.commitMicros() > BEHIND_MICROS;
        delivered = false;
    }

    private void commit(byte[] message, Listener listener) {
        PgTransaction transaction = cursor.transaction();
        previousCommitLsn = Pgoutput.commitEndLsn(message);
        cursor.commit(previousCommitLsn);
        if (delivered) listener.commit(transaction);
    }

    private void relation(byte[] message, Listener listener) {
        int id = Pgoutput.relationId(message);
        Pgoutput.Description described = Pgoutput.description(message);
        descriptions.put(id, described);
        Optional<Catalog.Definition> now = catalog.find(Integer.toUnsignedLong(id));
        // What a table's rows went through under another name does not reach the topic of its present one.
        now.map(Catalog.Definition::name)
                .filter(name -> !name.equals(described.name()) && scope.includes(name) && !cursor.isReplaying())
                .ifPresent(name -> listener.missed(name::equals));
        plan(id, described, now);
    }

    private void plan(int id, Pgoutput.Description described, Optional<Catalog.Definition> now) {
        lastTable = null;
        tables.remove(id);
        if (!scope.includes(described.name())) return;
        Relation relation = catalog.relation(Integer.toUnsignedLong(id), described, now);
        for (int i = 0; i < relation.width() && !textOnly.get(); i++) {
            if (relation.wanted()[i] && relation.types()[i].binary() == null) {
                throw switchToText("Type " + relation.types()[i].name() + " in " + described.name());
            }
        }
        tables.put(id, new StreamedTable(relation));
    }

    /**
     * Says false, and keeps the message for later, while a value that it lacks cannot be read yet. An insert lacks one too
     * if it is an update that brought its row into a row filter.
     */
    private boolean write(Operation operation, byte[] message, Listener listener) {
        StreamedTable table = table(Pgoutput.relationId(message));
        if (table == null) {
            cursor.next();
            return true;
        }
        boolean hasBefore = table.pointAtWrite(message);
        boolean reread = table.after().lacksValues() && !cursor.isReplaying();
        if (reread && !toast.complete(table, message, cursor.transaction())) {
            inbox.putBack(message);
            connection.keepAlive();
            return false;
        }
        deliver(operation, table, hasBefore ? table.before() : null, table.after(), cursor.next(), message, listener);
        if (reread) table.after().release();
        return true;
    }

    private void delete(byte[] message, Listener listener) {
        long ordinal = cursor.next();
        StreamedTable table = table(Pgoutput.relationId(message));
        if (table == null) return;
        table.before().pointAtOldTuple(message, Pgoutput.TUPLE_TAG_AT + 1);
        deliver(Operation.DELETE, table, table.before(), null, ordinal, message, listener);
    }

    private void truncate(byte[] message, Listener listener) {
        for (int id : Pgoutput.truncatedIds(message)) {
            long ordinal = cursor.next();
            StreamedTable table = table(id);
            if (table != null) deliver(Operation.TRUNCATE, table, null, null, ordinal, message, listener);
        }
    }

    private void deliver(
            Operation operation,
            StreamedTable table,
            @Nullable Row before,
            @Nullable Row after,
            long ordinal,
            byte[] message,
            Listener listener) {
        if (!cursor.isReplaying()) {
            PgTransaction transaction = cursor.transaction();
            table.details().pointAt(previousCommitLsn, Pgoutput.lsn(message), transaction.xid(), origin);
            var change = new Change(
                    operation, table.relation().table(), before, after, transaction, ordinal, table.details());
            delivered = true;
            if (cursor.isNew(ordinal)) listener.change(change);
            else listener.repeated(change);
        }
        if (message.length > LARGE_MESSAGE_BYTES) {
            table.before().release();
            table.after().release();
        }
    }

    private @Nullable StreamedTable table(int id) {
        if (lastTable == null || id != lastTableId) {
            lastTable = tables.get(id);
            lastTableId = id;
        }
        return lastTable;
    }

    @Override
    public void forgetDefinitions() {
        catalog.forgetTypes();
        descriptions.forEach((id, described) -> plan(id, described, catalog.find(Integer.toUnsignedLong(id))));
    }

    @Override
    public boolean isBehind() {
        return behind;
    }

    @Override
    public Position position() {
        return cursor.position();
    }

    @Override
    public void confirm(Position checkpoint) {
        if (cursor.hasCheckedHistory()) connection.confirm(((PgPosition) checkpoint).lsn());
    }

    @Override
    public void awaitConfirmed() {
        connection.awaitConfirmed();
    }

    @Override
    public void close() {
        connection.close();
    }
}
