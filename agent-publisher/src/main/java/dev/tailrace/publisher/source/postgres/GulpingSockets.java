package dev.tailrace.publisher.source.postgres;

import dev.tailrace.publisher.source.SocketMaker;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sockets for a replication stream. The server sends each message by itself, and waking a reader for each costs both
 * sides more than the message. So while data pours in, a reader that has drained the socket lets it fill again.
 */
public final class GulpingSockets extends SocketMaker {
    private static final int GULP_BYTES = 128 << 10;
    private static final long PAUSE_NANOS = 10_000_000;

    /** Fills early in a pause. Below loopback's segment size, which is this, TCP would stall. */
    private static final int LOOPBACK_WINDOW_BYTES = 64 << 10;

    /** Below 10 MB/s a pause would add more delay than it saves work. */
    private static final long LAP_BYTES = 1 << 20;

    private static final long LAP_NANOS = 100_000_000;

    public GulpingSockets() {}

    @Override
    public Socket createSocket() {
        return new Socket() {
            private @Nullable InputStream input;

            @Override
            public synchronized InputStream getInputStream() throws IOException {
                if (input == null) {
                    // Behind a full window the server's kernel joins messages. Far away, a small one would throttle.
                    if (getInetAddress().isLoopbackAddress()) setReceiveBufferSize(LOOPBACK_WINDOW_BYTES);
                    input = new Buffer(new Gulps(super.getInputStream()));
                }
                return input;
            }
        };
    }

    /**
     * Never reads the socket once it has handed bytes out in the same call, as its superclass would. A time-out then
     * would lose those bytes, and on Java 25 a read can time out although data is waiting.
     */
    static final class Buffer extends BufferedInputStream {
        Buffer(InputStream socket) {
            super(socket, GULP_BYTES);
        }

        @Override
        public synchronized int read(byte[] into, int offset, int length) throws IOException {
            return super.read(into, offset, Math.min(length, Math.max(1, count - pos)));
        }
    }

    private static final class Gulps extends FilterInputStream {
        private long bytes;
        private long lapStartNanos = System.nanoTime();
        private boolean pouring;
        private boolean drained;

        Gulps(InputStream socket) {
            super(socket);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (drained && pouring) LockSupport.parkNanos(PAUSE_NANOS);
            long now = System.nanoTime();
            if (bytes >= LAP_BYTES || now - lapStartNanos > LAP_NANOS) {
                pouring = bytes >= LAP_BYTES;
                bytes = 0;
                lapStartNanos = now;
            }
            int count = in.read(into, offset, length);
            drained = count < GULP_BYTES / 16;
            bytes += count;
            return count;
        }
    }
}
