package dev.tailrace.publisher.replay;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Records in many buckets, of which only the last few kilobytes each are in memory. The rest is in one file that loses
 * its name as it is opened, so that nobody else can read it and no crash leaves it behind.
 */
final class Spill implements AutoCloseable {
    private static final int FIRST_BLOCK_BYTES = 256;
    private static final int BLOCK_BYTES = 8 << 10;

    /** A block starts with the place and length of its bucket's previous one, so that no index grows with the file. */
    private static final int LINK_BYTES = Long.BYTES + Integer.BYTES;

    private final @Nullable ByteBuffer[] open;
    private ByteBuffer scratch = ByteBuffer.allocate(BLOCK_BYTES);
    private @Nullable FileChannel file;
    private long size;

    Spill(int buckets) {
        open = new ByteBuffer[buckets];
    }

    int buckets() {
        return open.length;
    }

    /** A buffer into which the caller puts one record of this size. */
    ByteBuffer reserve(int bucket, int bytes) {
        ByteBuffer block = open[bucket];
        if (block != null && block.remaining() >= bytes) return block;
        if (block == null) block = ByteBuffer.allocate(FIRST_BLOCK_BYTES).position(LINK_BYTES);
        if (block.position() + bytes > BLOCK_BYTES && block.position() > LINK_BYTES) write(block);
        if (block.remaining() < bytes) {
            int capacity = Math.max(block.position() + bytes, Math.min(BLOCK_BYTES, 4 * block.capacity()));
            block = ByteBuffer.allocate(capacity).put(block.flip());
        }
        open[bucket] = block;
        return block;
    }

    /** Hands over a bucket's blocks, the newest first, until the reader has had enough. Says whether it had all. */
    boolean read(int bucket, Predicate<ByteBuffer> reader) {
        ByteBuffer newest = open[bucket];
        if (newest == null) return true;
        for (ByteBuffer block = newest.duplicate().flip(); ; ) {
            long previousAt = block.getLong();
            int previousBytes = block.getInt();
            if (!reader.test(block)) return false;
            if (previousBytes == 0) return true;
            block = readBlock(previousAt, previousBytes);
        }
    }

    private void write(ByteBuffer block) {
        int length = block.position();
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("tailrace-", ".spill"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            for (block.flip(); block.hasRemaining(); ) file.write(block, size + block.position());
        } catch (IOException e) {
            throw explain(e);
        }
        block.clear().putLong(size).putInt(length);
        size += length;
    }

    private ByteBuffer readBlock(long at, int length) {
        if (length > scratch.capacity()) scratch = ByteBuffer.allocate(length);
        scratch.clear().limit(length);
        try {
            while (scratch.hasRemaining()) {
                if (requireNonNull(file).read(scratch, at + scratch.position()) < 0)
                    throw new IOException("It was cut short");
            }
        } catch (IOException e) {
            throw explain(e);
        }
        return scratch.flip();
    }

    private static Fault explain(IOException cause) {
        return Fault.halt(
                "A temporary file in " + System.getProperty("java.io.tmpdir") + " failed: " + cause + ".",
                "Make room there, or name another folder with TAILRACE_JAVA_OPTS=-Djava.io.tmpdir=FOLDER.");
    }

    @Override
    public void close() {
        try {
            if (file != null) file.close();
        } catch (IOException e) {
            throw explain(e);
        }
    }
}
