package dev.tailrace.publisher.format.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an encoding implements, and all that a layout writes to. A layout plans its {@link Shape} once, and then fills
 * the {@link Slot}s of each message in their order.
 */
public abstract sealed class Writer permits AvroWriter, JsonWriter {
    public static final byte[] NO_BYTES = {};

    final Buffer out = new Buffer();

    /** Encodes ahead of time all that the shape alone decides. */
    public final Slot plan(Shape shape) {
        return plan(null, true, shape);
    }

    /** Encodes a run of constant slots ahead of time, for {@link #put(byte[])}. Not for use within a message. */
    public final byte[] constant(Runnable writes) {
        begin();
        writes.run();
        return finish(NO_BYTES);
    }

    /** Makes the writes, and returns their bytes, for {@link #put(byte[])} in later messages. */
    public final byte[] remember(Runnable writes) {
        int start = out.size();
        writes.run();
        return Arrays.copyOfRange(out.array(), start, out.size());
    }

    /** Starts a message, dropping whatever a failed one left. */
    public final void begin() {
        out.clear();
    }

    /** Returns the message, after the bytes that frame it. */
    public final byte[] finish(byte[] frame) {
        return out.take(frame);
    }

    public final void put(byte[] constant) {
        out.put(constant);
    }

    public final void putBoolean(Slot slot, boolean value) {
        open(slot);
        writeBoolean(value);
        close(slot);
    }

    /** For every width of integer. */
    public final void putLong(Slot slot, long value) {
        open(slot);
        writeLong(value);
        close(slot);
    }

    public final void putFloat(Slot slot, float value) {
        open(slot);
        writeFloat(value);
        close(slot);
    }

    public final void putDouble(Slot slot, double value) {
        open(slot);
        writeDouble(value);
        close(slot);
    }

    public final void putText(Slot slot, byte[] utf8, int offset, int length) {
        open(slot);
        writeText(utf8, offset, length);
        close(slot);
    }

    public final void putText(Slot slot, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        putText(slot, utf8, 0, utf8.length);
    }

    /** Puts the buffer's content, and clears it. */
    public final void putText(Slot slot, Buffer utf8) {
        putText(slot, utf8.array(), 0, utf8.size());
        utf8.clear();
    }

    public final void putBytes(Slot slot, byte[] bytes, int offset, int length) {
        open(slot);
        writeBytes(bytes, offset, length);
        close(slot);
    }

    /** Puts the buffer's content, and clears it. */
    public final void putBytes(Slot slot, Buffer bytes) {
        putBytes(slot, bytes.array(), 0, bytes.size());
        bytes.clear();
    }

    public abstract void putNull(Slot slot);

    /** Comes before a struct's fields. */
    public abstract void open(Slot slot);

    public abstract void close(Slot slot);

    /** Comes before the items of an array or a map. */
    public abstract void openItems(Slot slot, int count);

    /** Comes before each element of an array. */
    public abstract void item(int index);

    /** Comes before each value of a map. */
    public abstract void entry(int index, String key);

    public abstract void closeItems(Slot slot);

    /** @param field null for the whole message and for an element */
    abstract Slot slot(@Nullable Field field, boolean first, Shape shape, Slot[] parts);

    abstract void writeBoolean(boolean value);

    abstract void writeLong(long value);

    abstract void writeFloat(float value);

    abstract void writeDouble(double value);

    abstract void writeText(byte[] utf8, int offset, int length);

    abstract void writeBytes(byte[] bytes, int offset, int length);

    final void writeText(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        writeText(utf8, 0, utf8.length);
    }

    private Slot plan(@Nullable Field field, boolean first, Shape shape) {
        List<Slot> parts = new ArrayList<>();
        for (Field part : shape.fields()) parts.add(plan(part, parts.isEmpty(), part.shape()));
        Shape element = shape.element();
        if (element != null) parts.add(plan(element));
        return slot(field, first, shape, parts.toArray(new Slot[0]));
    }
}
