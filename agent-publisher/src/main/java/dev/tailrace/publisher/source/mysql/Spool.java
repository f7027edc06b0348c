package dev.tailrace.publisher.source.mysql;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records in order, of which all but the last few megabytes are in a temporary file. The file has no name, so it goes
 * when the spool is closed or collected, or the process ends in any way.
 */
final class Spool implements AutoCloseable {
    /** The end of the first {@code count} records. */
    record Mark(long count, long bytes) {}

    private static final long MEMORY_BYTES = 4 << 20;
    /** What a record costs in memory beyond its bytes. */
    private static final int OVERHEAD = 24;

    private static final int BUFFER_BYTES = 1 << 16;

    private final List<byte[]> tail = new ArrayList<>();
    private long tailBytes;
    private Mark spilled = new Mark(0, 0);
    private @Nullable FileChannel file;
    private @Nullable DataInputStream reading;
    private long nextRead;

    void add(byte[] record) {
        if (tailBytes + (long) tail.size() * OVERHEAD > MEMORY_BYTES) spill();
        tail.add(record);
        tailBytes += Integer.BYTES + record.length;
    }

    Mark end() {
        return new Mark(spilled.count + tail.size(), spilled.bytes + tailBytes);
    }

    void truncate(Mark mark) {
        if (mark.count < spilled.count) spilled = mark;
        tail.subList((int) (mark.count - spilled.count), tail.size()).clear();
        tailBytes = mark.bytes - spilled.bytes;
    }

    /** Frees the memory. */
    void spill() {
        if (tail.isEmpty()) return;
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("tailrace-", ".spool"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            var out = new DataOutputStream(
                    new BufferedOutputStream(Channels.newOutputStream(file.position(spilled.bytes)), BUFFER_BYTES));
            for (byte[] record : tail) {
                out.writeInt(record.length);
                // In pieces, or the channel would keep a native buffer as large as the record.
                for (int at = 0; at < record.length; at += BUFFER_BYTES)
                    out.write(record, at, Math.min(BUFFER_BYTES, record.length - at));
            }
            out.flush();
        } catch (IOException e) {
            throw failed(e);
        }
        reading = null;
        spilled = end();
        tail.clear();
        tailBytes = 0;
    }

    /** Fast when the records are read in order.  */
    byte[] get(long index) {
        if (index >= spilled.count) return tail.get((int) (index - spilled.count));
        try {
            if (reading == null || index < nextRead) {
                reading = new DataInputStream(new BufferedInputStream(
                        Channels.newInputStream(requireNonNull(file).position(0)), BUFFER_BYTES));
                nextRead = 0;
            }
            for (; nextRead < index; nextRead++) reading.skipNBytes(reading.readInt());
            var record = new byte[reading.readInt()];
            for (int at = 0; at < record.length; at += BUFFER_BYTES)
                reading.readFully(record, at, Math.min(BUFFER_BYTES, record.length - at));
            nextRead++;
            return record;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) file.close();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static Fault failed(IOException cause) {
        return Fault.passing(
                "Cannot keep rows in " + System.getProperty("java.io.tmpdir") + ": " + cause + ".",
                "Make room there, or name another folder with -Djava.io.tmpdir= in TAILRACE_JAVA_OPTS.",
                cause);
    }
}
