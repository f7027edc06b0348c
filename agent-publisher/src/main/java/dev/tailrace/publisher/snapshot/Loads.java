package dev.tailrace.publisher.snapshot;

import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.TableName;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that are waiting to be loaded, and the one that is. It runs on the stream's thread, between transactions. */
public final class Loads implements AutoCloseable {
    /** Stores progress in the commit that holds the rows published so far. */
    public interface Journal {
        void save(LoadProgress progress);

        void remove(TableName table);

        /** Follows {@link #remove} for a load that published every row as it is, and perhaps retracted the others. */
        void completed(TableName table, boolean retracted);

        /** Notes why the topic may not match the table. */
        void drifted(TableName table, String cause);

        boolean hasUncommitted();
    }

    /** The step of a load that has not begun. */
    public static final String QUEUED = "waiting its turn";

    private final Connector connector;
    private final LoadSettings settings;
    private final Journal journal;
    private final Map<TableName, LoadProgress> waiting = Collections.synchronizedMap(new LinkedHashMap<>());

    /** These are not stored, so a repair that a restart interrupts goes on with all rows. */
    private final Map<TableName, Predicate<byte[]>> repairKeys = new HashMap<>();

    private volatile @Nullable Load active;

    /** Is read while the active one ends, and publishes nothing until then. A small table is mostly waiting. */
    private volatile @Nullable Load following;

    private @Nullable ReaderPool readers;

    public Loads(Connector connector, LoadSettings settings, List<LoadProgress> stored, Journal journal) {
        this.connector = connector;
        this.settings = settings;
        this.journal = journal;
        stored.stream()
                .sorted(Comparator.comparingLong(LoadProgress::rows).reversed())
                .map(progress -> progress.purpose() == LoadProgress.Purpose.REPAIR
                        ? LoadProgress.unstarted(progress.table(), LoadProgress.Purpose.REFRESH, false)
                        : progress)
                .forEach(progress -> waiting.put(progress.table(), progress));
    }

    /** Loads a table whose topic needs it, from its beginning, in place of any load of it in progress. */
    public void request(TableName table, LoadProgress.Purpose purpose) {
        enqueue(LoadProgress.unstarted(table, purpose, true));
    }

    /** Likewise, at a person's wish. */
    public void refresh(TableName table) {
        enqueue(LoadProgress.unstarted(table, LoadProgress.Purpose.REFRESH, isOwed(table)));
    }

    /** Refreshes the rows of these identities alone. No load of the table may be in progress. */
    public void repair(TableName table, Predicate<byte[]> keys) {
        enqueue(LoadProgress.unstarted(table, LoadProgress.Purpose.REPAIR, false));
        repairKeys.put(table, keys);
    }

    public void cancel(TableName table) {
        if (isOwed(table)) journal.drifted(table, "rows were left unloaded by a cancel");
        if (forget(table)) journal.remove(table);
    }

    public Optional<LoadProgress.Purpose> purpose(TableName table) {
        return progress(table).map(LoadProgress::purpose);
    }

    /** Notes that rows came or went without a word in the log, which a load that has begun may not mend. */
    public void noteDrift(TableName table) {
        disturb(table, true);
    }

    /** Notes a change of columns, which may have given new values to the rows that were loaded before it. */
    public void noteNewShape(TableName table) {
        disturb(table, false);
    }

    /** Must be shown every change that the stream publishes. */
    public void observe(Change change) {
        Load load = begunOn(change.table().name());
        if (load != null) load.observe(change);
    }

    /** Publishes at most one chunk. Says whether anything happened. */
    public boolean step(Position stream, Consumer<Change> out, Publishing publishing) {
        Load load = active;
        if (load == null) return startNext(out, publishing);
        // A lone reader could be kept from the active load by one that waits for the next table's writers.
        if (following == null && settings.readers() > 1 && load.isEnding()) startNext(out, publishing);
        boolean happened = load.step(stream);
        if (load.isDone()) {
            forget(load.progress().table());
            if (active == null) startNext(out, publishing);
        }
        return happened;
    }

    public boolean isIdle() {
        return active == null && waiting.isEmpty();
    }

    /** May be called from any thread. */
    public PublisherStatus.@Nullable Load status(TableName table) {
        LoadProgress queued = waiting.get(table);
        if (queued != null) return queued.status(QUEUED, null);
        Load load = begunOn(table);
        if (load == null) return null;
        return load.equals(following) ? load.progress().status(QUEUED, null) : load.status();
    }

    private void enqueue(LoadProgress progress) {
        forget(progress.table());
        waiting.put(progress.table(), progress);
        journal.save(progress);
    }

    private void disturb(TableName table, boolean orPlanned) {
        Load load = begunOn(table);
        if (load != null) load.disturb(orPlanned);
        LoadProgress queued = waiting.get(table);
        if (queued == null || queued.ranges() == null) return;
        waiting.put(table, queued.afterDisturbance());
        journal.save(queued.afterDisturbance());
    }

    private boolean startNext(Consumer<Change> out, Publishing publishing) {
        if (waiting.isEmpty()) {
            if (active == null) close();
            return false;
        }
        LoadProgress next = waiting.values().iterator().next();
        if (readers == null) readers = new ReaderPool(connector, settings.readers());
        var load = new Load(next, repairKeys.remove(next.table()), settings, readers, journal, publishing, out);
        load.begin();
        if (active == null) active = load;
        else following = load;
        waiting.remove(next.table());
        return true;
    }

    private boolean isOwed(TableName table) {
        return progress(table).filter(LoadProgress::owed).isPresent();
    }

    private Optional<LoadProgress> progress(TableName table) {
        Load load = begunOn(table);
        return Optional.ofNullable(load != null ? load.progress() : waiting.get(table));
    }

    /** Looks at the following load first, so that another thread cannot miss one that is becoming the active. */
    private @Nullable Load begunOn(TableName table) {
        Load load = following;
        if (load != null && load.progress().table().equals(table)) return load;
        load = active;
        return load != null && load.progress().table().equals(table) ? load : null;
    }

    private boolean forget(TableName table) {
        repairKeys.remove(table);
        Load load = begunOn(table);
        if (load == null) return waiting.remove(table) != null;
        load.close();
        if (load.equals(active)) active = following;
        following = null;
        return true;
    }

    @Override
    public void close() {
        Stream.of(active, following).filter(Objects::nonNull).forEach(Load::close);
        if (readers != null) readers.close();
        readers = null;
    }
}
