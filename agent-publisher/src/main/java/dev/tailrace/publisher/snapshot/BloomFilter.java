package dev.tailrace.publisher.snapshot;

import dev.tailrace.publisher.replay.Identities;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;

/** Identities of rows in at most 4 MB. No two filters mistake the same strangers for their own. */
final class BloomFilter {
    private static final int BITS = 1 << 25;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final BitSet bits = new BitSet();

    void add(byte[] identity) {
        long hash = Identities.hash(identity, seed);
        bits.set(bit(hash));
        bits.set(bit(hash >>> Integer.SIZE));
    }

    boolean mayHold(byte[] identity) {
        long hash = Identities.hash(identity, seed);
        return bits.get(bit(hash)) && bits.get(bit(hash >>> Integer.SIZE));
    }

    boolean isEmpty() {
        return bits.isEmpty();
    }

    private static int bit(long hash) {
        return (int) hash & (BITS - 1);
    }
}
