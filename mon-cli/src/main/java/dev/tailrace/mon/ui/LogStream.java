package dev.tailrace.mon.ui;

import dev.tailrace.control.Fault;
import dev.tailrace.control.channel.DaemonClient;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.mon.Failure;
import dev.tailrace.mon.RemoteDaemon;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;

/**
 * Passes {@code logs --follow} on to a page, as one JSON object a line. Only a write reveals that the page has gone,
 * so a quiet log gets an empty batch each second, and a second thread does the waiting on the daemon.
 */
final class LogStream {
    private static final int FIRST_LINES = 300;
    private static final Reply NOTHING_NEW = Reply.of(Outcome.MORE, List.of(), List.of());

    private final RemoteDaemon daemon;
    private final Request request;
    /** Holds nothing, so a slow page holds back the daemon and takes no memory. */
    private final BlockingQueue<Reply> parts = new SynchronousQueue<>();

    private final CompletableFuture<DaemonClient> connection = new CompletableFuture<>();

    LogStream(RemoteDaemon daemon, String agent) {
        this.daemon = daemon;
        request = new Request(
                Command.LOGS, List.of(agent), List.of(Request.Flag.FOLLOW), FIRST_LINES, null, null, null, null);
    }

    void copyTo(Exchange exchange) throws IOException {
        OutputStream page = exchange.stream("application/x-ndjson");
        var reader = new Thread(this::read, "logs");
        reader.start();
        try {
            Reply part;
            do {
                Reply next = parts.poll(1, TimeUnit.SECONDS);
                part = next == null ? NOTHING_NEW : next;
                page.write(Wire.write(Map.of("outcome", part.outcome(), "lines", part.lines())));
                page.write('\n');
                page.flush();
            } while (part.outcome() == Outcome.MORE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            reader.interrupt();
            var unused = connection.thenAccept(LogStream::hangUp);
        }
    }

    private void read() {
        try {
            pass(daemon.ask(request, this::pass, connection::complete));
        } catch (Failure | Fault e) {
            pass(Reply.of(Outcome.FAILED, String.valueOf(e.getMessage())));
        }
    }

    private void pass(Reply part) {
        try {
            parts.put(part);
        } catch (InterruptedException pageHasGone) {
            Thread.currentThread().interrupt();
        }
    }

    private static void hangUp(DaemonClient client) {
        try {
            client.close();
        } catch (IOException e) {
            // It is of no more use either way.
        }
    }
}
