package dev.tailrace.mon.ui;

import dev.tailrace.control.link.PublisherStatus.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a publisher's running counts into rows a second. */
final class Meter {
    /** Counts move a commit at a time, so the rate is taken over a few seconds. */
    private static final int READINGS = 4;

    private record Reading(long atNanos, Map<String, Long> rows) {}

    private final Deque<Reading> readings = new ArrayDeque<>();
    private @Nullable Long pid;

    /** Counts begin again with each process, so those of different ones are never compared. */
    void read(@Nullable Long process, List<Table> tables, long atNanos) {
        if (!Objects.equals(process, pid)) readings.clear();
        pid = process;
        if (process == null || (!readings.isEmpty() && readings.getLast().atNanos() == atNanos)) return;
        var rows = new HashMap<String, Long>();
        for (Table table : tables) {
            rows.put(table.name(), table.inserts() + table.updates() + table.deletes() + table.snapshotRows());
        }
        readings.addLast(new Reading(atNanos, rows));
        if (readings.size() > READINGS) readings.removeFirst();
    }

    /** None until there have been two readings. */
    @Nullable
    Double rate() {
        if (readings.size() < 2) return null;
        return tableRates().values().stream().mapToDouble(Double::doubleValue).sum();
    }

    Map<String, Double> tableRates() {
        if (readings.size() < 2) return Map.of();
        Reading first = readings.getFirst();
        double seconds = (readings.getLast().atNanos() - first.atNanos()) / 1e9;
        var rates = new HashMap<String, Double>();
        readings.getLast().rows().forEach((table, rows) -> {
            rates.put(table, Math.max(0, rows - first.rows().getOrDefault(table, 0L)) / seconds);
        });
        return rates;
    }
}
