package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Background;
import dev.tailrace.control.Fault;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Reads a bounded amount ahead on a thread of its own, since the driver cannot say whether a packet has come. */
final class Prefetch {
    private static final long MAX_BYTES = 512 << 10;

    private final String server;
    private Deque<byte[]> filling = new ArrayDeque<>();
    /** The consumer's alone. */
    private Deque<byte[]> emptying = new ArrayDeque<>();

    private long filledBytes;
    private @Nullable RuntimeException failure;
    private volatile boolean closed;

    Prefetch(Reply reply, String server) {
        this.server = server;
        Background.threads("binlog-reader").newThread(() -> fill(reply)).start();
    }

    /** Waits about a millisecond. A failure comes after the packets that came before it. */
    byte @Nullable [] poll() {
        if (closed) throw ended("was disconnected");
        if (emptying.isEmpty()) swap();
        return emptying.pollFirst();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // To return nothing is allowed.
    private synchronized void swap() {
        try {
            if (filling.isEmpty() && failure != null) throw failure;
            if (filling.isEmpty()) wait(1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ended("was disconnected");
        }
        Deque<byte[]> empty = emptying;
        emptying = filling;
        filling = empty;
        filledBytes = 0;
        notifyAll();
    }

    private void fill(Reply reply) {
        try {
            while (!closed) add(reply.next());
        } catch (RuntimeException e) {
            fail(e);
        } catch (InterruptedException e) {
            fail(ended("was disconnected"));
        }
    }

    private synchronized void add(byte @Nullable [] packet) throws InterruptedException {
        if (packet == null) throw ended("ended the stream");
        if (filling.isEmpty()) notifyAll();
        filling.addLast(packet);
        filledBytes += packet.length;
        while (filledBytes >= MAX_BYTES && !closed) wait();
    }

    private synchronized void fail(RuntimeException cause) {
        failure = cause;
    }

    private Fault ended(String how) {
        return Fault.passing(server + " " + how + ".", "If this persists, check the server and the network.", null);
    }
}
