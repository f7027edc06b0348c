package dev.tailrace.publisher.source.mysql;

import com.github.luben.zstd.ZstdInputStream;
import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes events of packets: checks them, follows their place, and inflates a compressed transaction event by event. */
final class EventReader {
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    private final Supplier<byte @Nullable []> packets;
    private Place place;
    private boolean checksums = true;
    private @Nullable InputStream payload;

    EventReader(Supplier<byte @Nullable []> packets, Place start) {
        this.packets = packets;
        place = start;
    }

    Place place() {
        return place;
    }

    @Nullable
    Event next() {
        try {
            Event inner = payload == null ? null : nextOf(payload);
            if (inner != null) return inner;
            byte[] packet = packets.get();
            if (packet == null) return null;
            Event event = check(packet);
            advance(event);
            if (event.type() != Event.PAYLOAD) return event;
            payload = open(event);
            return next();
        } catch (IOException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
    }

    /** Passes over the events that end no later than a place. */
    @Nullable
    Event nextAfter(Place passed) {
        Event event = next();
        while (event != null && place.compareTo(passed) <= 0) event = next();
        return event;
    }

    private Event check(byte[] packet) {
        var event = new Event(packet);
        if (event.type() == Event.FORMAT) {
            checksums = packet[event.bodyEnd() - 1] != 0;
            return event;
        }
        if (!checksums) return new Event(Arrays.copyOf(packet, packet.length + Event.CHECKSUM_BYTES));
        if (!event.isIntact()) throw damaged("wrong checksum");
        return event;
    }

    private void advance(Event event) {
        if (event.type() == Event.ROTATE) {
            Cursor body = event.body();
            long offset = body.number(Long.BYTES);
            place = new Place(body.text(body.left()), offset);
        } else if (event.endOffset() != 0) {
            // One large transaction can take a file past 4 GB, where the server's field wraps.
            int step = (int) (event.endOffset() - place.offset());
            place = new Place(place.file(), Math.max(event.endOffset(), place.offset() + Math.max(0, step)));
        }
    }

    /** The header is a list of fields, each with its kind and length, that ends with a zero. */
    private static InputStream open(Event event) throws IOException {
        Cursor body = event.body();
        int compression = UNCOMPRESSED;
        for (int field = body.packed(); field != 0; field = body.packed()) {
            Cursor value = body.slice(body.packed());
            if (field == COMPRESSION_FIELD) compression = value.packed();
        }
        var raw = new ByteArrayInputStream(event.bytes(), body.at(), body.left());
        if (compression == UNCOMPRESSED) return raw;
        if (compression != ZSTD) throw new IOException("unknown compression " + compression);
        return new BufferedInputStream(new ZstdInputStream(raw));
    }

    private @Nullable Event nextOf(InputStream inflated) throws IOException {
        var header = new byte[Event.BODY_AT];
        int headerBytes = header.length - Event.TIME_AT;
        int read = inflated.readNBytes(header, Event.TIME_AT, headerBytes);
        if (read == 0) {
            inflated.close();
            payload = null;
            return null;
        }
        int bodyBytes = (int) new Event(header).size() - headerBytes;
        if (read < headerBytes || bodyBytes < 0) throw new EOFException("a compressed transaction ends early");
        byte[] bytes = Arrays.copyOf(header, header.length + bodyBytes + Event.CHECKSUM_BYTES);
        if (inflated.readNBytes(bytes, Event.BODY_AT, bodyBytes) < bodyBytes)
            throw new EOFException("a compressed transaction ends early");
        return new Event(bytes);
    }

    private Fault damaged(String how) {
        return Gap.halt("The binlog is damaged near " + place + ": " + how + ".");
    }
}
