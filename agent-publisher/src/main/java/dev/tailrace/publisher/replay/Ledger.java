package dev.tailrace.publisher.replay;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Facts about any number of rows, in bounded memory. They are spread over buckets by identity, so that all that is
 * known of a row can be brought together a bucket at a time. For one thread at a time.
 */
public final class Ledger implements AutoCloseable {
    /**
     * A bucket whose rows take more memory than this is spread over buckets of its own. Rows within it die
     * young, whereas more would fill the old generation anew for each bucket.
     */
    private static final long BUCKET_BUDGET_BYTES = 1 << 20;

    private static final int FIRST_BUCKETS = 512;
    private static final int FINER_BUCKETS = 32;

    private static final int ROW_OVERHEAD_BYTES = 200;

    private final Spill spill;
    private final int level;
    private final long budgetBytes;

    public Ledger() {
        this(0, BUCKET_BUDGET_BYTES);
    }

    Ledger(int level, long budgetBytes) {
        this.level = level;
        this.budgetBytes = budgetBytes;
        spill = new Spill(level == 0 ? FIRST_BUCKETS : FINER_BUCKETS);
    }

    /** Notes a row that the table holds. */
    public void addTableRow(byte[] identity, long digest) {
        add(Entry.inTable(identity, digest));
    }

    void add(Entry entry) {
        int bucket = Math.floorMod((int) Identities.hash(entry.identity(), ~level), spill.buckets());
        entry.write(spill.reserve(bucket, entry.bytes()));
    }

    /** Hands over each row of ledgers of one level, once. It can be done again after more has been added. */
    static void collate(List<Ledger> ledgers, BiConsumer<Trace, Entry> apply, Consumer<Trace> out) {
        var rows = new HashMap<ByteBuffer, Trace>();
        for (int bucket = 0; bucket < ledgers.get(0).spill.buckets(); bucket++) {
            boolean fits = gather(ledgers, bucket, rows, apply);
            if (fits) rows.values().forEach(out);
            rows.clear();
            if (!fits) spread(ledgers, bucket, apply, out);
        }
    }

    private static boolean gather(
            List<Ledger> ledgers, int bucket, Map<ByteBuffer, Trace> rows, BiConsumer<Trace, Entry> apply) {
        long[] spareBytes = {ledgers.get(0).budgetBytes};
        return read(ledgers, bucket, entry -> {
            Trace trace = rows.computeIfAbsent(ByteBuffer.wrap(entry.identity()), identity -> {
                spareBytes[0] -= ROW_OVERHEAD_BYTES + identity.capacity();
                return new Trace(entry.identity());
            });
            apply.accept(trace, entry);
            return spareBytes[0] >= 0 || rows.size() == 1;
        });
    }

    private static void spread(List<Ledger> ledgers, int bucket, BiConsumer<Trace, Entry> apply, Consumer<Trace> out) {
        try (var finer = new Ledger(ledgers.get(0).level + 1, ledgers.get(0).budgetBytes)) {
            read(ledgers, bucket, entry -> {
                finer.add(entry);
                return true;
            });
            collate(List.of(finer), apply, out);
        }
    }

    private static boolean read(List<Ledger> ledgers, int bucket, Predicate<Entry> reader) {
        return ledgers.stream()
                .allMatch(ledger -> ledger.spill.read(bucket, block -> {
                    while (block.hasRemaining()) {
                        if (!reader.test(Entry.read(block))) return false;
                    }
                    return true;
                }));
    }

    @Override
    public void close() {
        spill.close();
    }
}
