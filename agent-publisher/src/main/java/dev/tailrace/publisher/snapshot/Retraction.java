package dev.tailrace.publisher.snapshot;

import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Effect;
import dev.tailrace.publisher.model.Extent;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Replayer;
import dev.tailrace.publisher.model.Table;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pass that publishes deletes for the {@link GoneRows} of a table.
 *
 * <p>The stream may bring such a row back while the topic is being read. So the rows that it writes are noted in a Bloom
 * filter, from before the reading starts, and a row found there is put off. The next pass sees in the topic whether it
 * really came back. It minds only the rows that were put off, as a busy table would fill the filter in every pass.
 */
final class Retraction implements AutoCloseable {
    /** At least the rows that a whole pass put off. */
    record Remainder(Table shape, Predicate<byte[]> rows) {}

    private final Table shape;
    private final Publishing publishing;
    private final Replayer replayer;
    private final Extent mark;
    private final Predicate<byte[]> wanted;
    private final BloomFilter written = new BloomFilter();
    private final BloomFilter putOff = new BloomFilter();
    private final Consumer<Effect> noteWritten = this::noteWritten;
    private @Nullable GoneRows gone;
    private boolean outdated;
    private long retracted;
    private long inexpressible;

    Retraction(Table shape, Publishing publishing, Extent mark, Predicate<byte[]> wanted) {
        this.shape = shape;
        this.publishing = publishing;
        this.mark = mark;
        this.wanted = wanted;
        replayer = publishing.replayer(shape);
    }

    void observe(Change change) {
        if (outdated || change.after() == null) return;
        Change selected = publishing.select(change);
        if (selected.table().equals(shape)) replayer.preview(selected, noteWritten);
        else outdated = true;
    }

    /** Call once all that was published before this pass began is committed. */
    void start() {
        if (gone == null) gone = new GoneRows(publishing.targets(), publishing.replayers(shape), mark, wanted);
    }

    /** Publishes some deletes if they are ready, and says whether any were. */
    boolean step(Position stream) throws GoneRows.Failure {
        if (gone == null || outdated) return false;
        var certain = new ArrayList<byte[]>();
        for (byte[] identity : gone.poll()) {
            if (written.mayHold(identity)) putOff.add(identity);
            else certain.add(identity);
        }
        if (certain.isEmpty()) return false;
        int sent = publishing.retract(shape, replayer, certain, stream);
        retracted += sent;
        inexpressible += certain.size() - sent;
        return true;
    }

    boolean isOver() {
        return outdated || (gone != null && gone.isExhausted());
    }

    boolean needsAnotherPass() {
        return outdated || !putOff.isEmpty();
    }

    /** Call once it is over. A pass that was cut short does not know what is left. */
    Optional<Remainder> remainder() {
        return outdated ? Optional.empty() : Optional.of(new Remainder(shape, putOff::mayHold));
    }

    boolean wasTopicReplaced() {
        return gone != null && gone.wasTopicReplaced();
    }

    long retracted() {
        return retracted;
    }

    /** How many rows are gone whose key has a form that the table's key no longer has. */
    long inexpressible() {
        return inexpressible;
    }

    private void noteWritten(Effect effect) {
        if (effect.written() != null && wanted.test(effect.written())) written.add(effect.written());
    }

    @Override
    public void close() {
        if (gone != null) gone.close();
    }
}
