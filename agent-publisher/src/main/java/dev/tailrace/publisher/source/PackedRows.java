package dev.tailrace.publisher.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;

/**
 * The rows of one chunk, packed into blocks that serve one chunk after another. A chunk outlives several collections,
 * each of which would otherwise copy its thousands of arrays.
 */
public final class PackedRows {
    private static final int BLOCK_BYTES = 128 << 10;
    private static final int LONGEST_PACKED_ROW = BLOCK_BYTES / 8;

    private final Queue<byte[]> spareBlocks;
    private final Deque<byte[]> blocks = new ArrayDeque<>();
    private final List<byte[]> arrays = new ArrayList<>();
    private int[] starts = new int[1024];
    private int used = BLOCK_BYTES;

    /** @param spareBlocks is added to by whichever thread releases the rows */
    public PackedRows(Queue<byte[]> spareBlocks) {
        this.spareBlocks = spareBlocks;
    }

    public void add(byte[] row) {
        if (size() == starts.length) starts = Arrays.copyOf(starts, 2 * size());
        if (row.length > LONGEST_PACKED_ROW) {
            arrays.add(row);
            return;
        }
        if (used + row.length > BLOCK_BYTES) {
            blocks.add(Objects.requireNonNullElseGet(spareBlocks.poll(), () -> new byte[BLOCK_BYTES]));
            used = 0;
        }
        System.arraycopy(row, 0, blocks.getLast(), used, row.length);
        starts[size()] = used;
        arrays.add(blocks.getLast());
        used += row.length;
    }

    public int size() {
        return arrays.size();
    }

    /** The array that holds a row, from its {@link #start} on. */
    public byte[] array(int index) {
        return arrays.get(index);
    }

    public int start(int index) {
        return starts[index];
    }

    public void release() {
        spareBlocks.addAll(blocks);
        blocks.clear();
        arrays.clear();
    }
}
