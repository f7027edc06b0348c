package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import io.debezium.config.Configuration;
import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistoryListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The schema history as a connector sees it. A connector stores a record before it sends the events that rest on it,
 * so a stream that takes the new records before each batch commits them no later than any offset that needs them.
 */
public final class KeptHistory extends AbstractSchemaHistory {
    /** One task's records, on their way to and from the publisher's state. */
    static final class Shelf implements AutoCloseable {
        private final String id = UUID.randomUUID().toString();
        private final List<String> entries;
        private int taken;

        Shelf(List<String> stored) {
            entries = new ArrayList<>(stored);
            taken = stored.size();
            SHELVES.put(id, this);
        }

        /** The connector's settings that lead here. */
        Map<String, String> properties() {
            return Map.of("schema.history.internal", KeptHistory.class.getName(), SHELF_KEY, id);
        }

        synchronized List<String> takeNew() {
            List<String> added = List.copyOf(entries.subList(taken, entries.size()));
            taken = entries.size();
            return added;
        }

        private synchronized void add(String entry) {
            entries.add(entry);
        }

        private synchronized List<String> all() {
            return List.copyOf(entries);
        }

        @Override
        public void close() {
            SHELVES.remove(id);
        }
    }

    private static final String SHELF_KEY = "schema.history.internal.shelf";

    /** Debezium makes its history from a class name and text settings, so nothing can be handed to it directly. */
    private static final Map<String, Shelf> SHELVES = new ConcurrentHashMap<>();

    private @Nullable Shelf shelf;

    @Override
    public void configure(
            Configuration config,
            HistoryRecordComparator comparator,
            SchemaHistoryListener listener,
            boolean useCatalogBeforeSchema) {
        super.configure(config, comparator, listener, useCatalogBeforeSchema);
        shelf = SHELVES.get(config.getString(SHELF_KEY, ""));
    }

    @Override
    protected void storeRecord(HistoryRecord record) {
        try {
            requireNonNull(shelf).add(DocumentWriter.defaultWriter().write(record.document()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {
        try {
            for (String entry : requireNonNull(shelf).all())
                records.accept(new HistoryRecord(DocumentReader.defaultReader().read(entry)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean exists() {
        return !requireNonNull(shelf).all().isEmpty();
    }

    @Override
    public boolean storageExists() {
        return true;
    }
}
