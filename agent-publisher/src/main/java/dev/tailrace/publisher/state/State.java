package dev.tailrace.publisher.state;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Names;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.snapshot.LoadProgress;
import dev.tailrace.publisher.snapshot.Loads;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a publisher stores in its target, and the changes to it that the next commit will carry. */
public final class State implements Loads.Journal {
    private static final int VERSION = 1;
    private static final String CHECKPOINT = "checkpoint";
    private static final String TABLE = "table/";
    private static final String LOAD = "load/";
    private static final String SKIPPED = "skipped/";
    private static final String HISTORY = "history/";

    private final Map<String, byte[]> stored;
    private final Map<String, Optional<Object>> uncommitted = new LinkedHashMap<>();
    private final Map<TableName, TableRecord> tables = new LinkedHashMap<>();
    private final List<SkippedChange> skipped;
    private @Nullable Checkpoint checkpoint;
    private Predicate<TableName> rangesAreSecret = table -> false;

    public State(Map<String, byte[]> stored) {
        this.stored = new TreeMap<>(stored);
        checkpoint = read(CHECKPOINT, Checkpoint.class).findFirst().orElse(null);
        read(TABLE, TableRecord.class).forEach(table -> tables.put(table.name(), table));
        skipped = new ArrayList<>(read(SKIPPED, SkippedChange.class).toList());
    }

    public Optional<Checkpoint> checkpoint() {
        return Optional.ofNullable(checkpoint);
    }

    public Collection<TableRecord> tables() {
        return tables.values();
    }

    public Optional<TableRecord> table(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    /** Whether another table is, or was last, published to this one's topic. */
    public boolean sharesTopic(TableName name) {
        String topic = table(name).map(TableRecord::topic).orElse("");
        return tables.values().stream()
                .anyMatch(other -> other.topic().equals(topic) && !other.name().equals(name));
    }

    /** The loads that were unfinished when the state was read. */
    public List<LoadProgress> storedLoads() {
        return read(LOAD, LoadProgress.class).toList();
    }

    public List<SkippedChange> skipped() {
        return List.copyOf(skipped);
    }

    public void put(TableRecord table) {
        if (!table.equals(tables.put(table.name(), table)))
            uncommitted.put(key(TABLE, table.name()), Optional.of(table));
    }

    public void add(SkippedChange change) {
        skipped.add(change);
        uncommitted.put(SKIPPED + change.position(), Optional.of(change));
    }

    public void clearSkipped() {
        skipped.forEach(change -> uncommitted.put(SKIPPED + change.position(), Optional.empty()));
        skipped.clear();
    }

    @Override
    public void save(LoadProgress progress) {
        LoadProgress storable = rangesAreSecret.test(progress.table())
                ? LoadProgress.unstarted(progress.table(), progress.purpose(), progress.owed())
                : progress;
        uncommitted.put(key(LOAD, progress.table()), Optional.of(storable));
    }

    /** Names the tables whose progress would show hidden values. Their loads start over after a restart. */
    public void withholdRanges(Predicate<TableName> tables) {
        rangesAreSecret = tables;
    }

    @Override
    public void remove(TableName table) {
        uncommitted.put(key(LOAD, table), Optional.empty());
    }

    @Override
    public void completed(TableName name, boolean retracted) {
        table(name)
                .ifPresent(table -> put(table.withCapture(table.captured(), retracted ? null : table.drift())
                        .withShape(table.shape(), table.retired(), null)));
    }

    /** A hosted connector's schema history. Ask once for each connection. */
    public HostedSource.History history() {
        var entries = new ArrayList<>(read(HISTORY, String.class).toList());
        return new HostedSource.History() {
            @Override
            public List<String> entries() {
                return List.copyOf(entries);
            }

            @Override
            public void append(String entry) {
                uncommitted.put(historyKey(entries.size()), Optional.of(entry));
                entries.add(entry);
            }

            @Override
            public void clear() {
                stored.keySet().stream()
                        .filter(key -> key.startsWith(HISTORY))
                        .forEach(key -> uncommitted.put(key, Optional.empty()));
                for (int i = 0; i < entries.size(); i++) uncommitted.put(historyKey(i), Optional.empty());
                entries.clear();
            }
        };
    }

    @Override
    public void drifted(TableName name, String cause) {
        table(name).ifPresent(table -> put(table.withCapture(table.captured(), cause)));
    }

    @Override
    public boolean hasUncommitted() {
        return !uncommitted.isEmpty();
    }

    /**
     * Commits the messages sent so far with the checkpoint and the other changes. Without transactions a prefix of
     * these may be stored, so a load comes before the record that says it was asked for, and the checkpoint last.
     */
    public void commit(Target target, Checkpoint next) {
        var changes = new LinkedHashMap<String, byte @Nullable []>();
        new TreeMap<>(uncommitted)
                .forEach(
                        (key, value) -> changes.put(key, value.map(State::write).orElse(null)));
        changes.put(CHECKPOINT, write(next));
        target.commit(changes);
        uncommitted.clear();
        checkpoint = next;
    }

    /** The stored form of every value. */
    private record Versioned(int version, Object value) {}

    private static byte[] write(Object value) {
        return Json.bytes(new Versioned(VERSION, value));
    }

    private <T> Stream<T> read(String prefix, Class<T> type) {
        return stored.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .map(entry -> {
                    try {
                        Versioned versioned = Json.parse(entry.getValue(), Versioned.class);
                        if (versioned.version() == VERSION) return Json.MAPPER.convertValue(versioned.value(), type);
                        throw Fault.halt(
                                "The publisher's stored " + entry.getKey() + " has format version "
                                        + versioned.version() + ", which this version cannot read.",
                                "Run the version of Tailrace that wrote it, or a later one.");
                    } catch (UncheckedIOException | IllegalArgumentException e) {
                        throw Fault.halt(
                                "The publisher's stored " + entry.getKey() + " was not written by Tailrace.",
                                "Choose another name=, or run tailpub drop.");
                    }
                });
    }

    private static String key(String prefix, TableName table) {
        return prefix + Names.topicPart(table.schema()) + "." + Names.topicPart(table.table());
    }

    private static String historyKey(int index) {
        return HISTORY + String.format(Locale.ROOT, "%010d", index);
    }
}
