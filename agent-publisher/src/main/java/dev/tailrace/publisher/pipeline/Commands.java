package dev.tailrace.publisher.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.LinkReply;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.replay.KeySet;
import dev.tailrace.publisher.snapshot.LoadProgress;
import dev.tailrace.publisher.snapshot.Loads;
import dev.tailrace.publisher.state.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What other threads want of the stream's thread, which sees to it between transactions. */
final class Commands {
    private record Pending(LinkRequest request, CompletableFuture<LinkReply> reply) {}

    private static final long PATIENCE_SECONDS = 20;
    private static final Set<LinkRequest.Action> LOADS = Set.of(LinkRequest.Action.REFRESH, LinkRequest.Action.REPAIR);

    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Survey survey;
    private volatile @Nullable RuntimeException failure;
    private volatile long notBeforeNanos = System.nanoTime();

    /** Waits for the outcome. */
    LinkReply submit(LinkRequest request) {
        var command = new Pending(request, new CompletableFuture<>());
        pending.add(command);
        try {
            return command.reply().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return pending.remove(command)
                    ? LinkReply.refused("The publisher is reconnecting or inside a long transaction. Try again.")
                    : LinkReply.refused("The publisher could not confirm this. See display, and try again.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return LinkReply.refused("The publisher is stopping.");
        }
    }

    /** Replaces any survey that has not been acted on. */
    synchronized void offer(Survey latest, long begunNanos) {
        if (begunNanos - notBeforeNanos > 0) survey = latest;
    }

    /** Call after a survey on the stream's own thread, which one begun earlier must not undo. */
    synchronized void discardSurveys() {
        notBeforeNanos = System.nanoTime();
        survey = null;
    }

    /** Ends the publisher with a failure that another thread met. */
    void fail(RuntimeException cause) {
        failure = cause;
    }

    /** @param commit makes what was done durable, before it is reported */
    void obey(Session session, Runnable commit) {
        RuntimeException failed = failure;
        if (failed != null) throw failed;
        Survey latest = survey;
        if (latest != null) {
            survey = null;
            session.book().reconcile(latest, true);
        }
        Pending command = pending.poll();
        if (command == null) return;
        try {
            LinkReply reply = execute(command.request(), session);
            commit.run();
            command.reply().complete(reply);
        } finally {
            command.reply().completeExceptionally(new IllegalStateException("The connection was lost"));
        }
    }

    private LinkReply execute(LinkRequest request, Session session) {
        if (session.source() instanceof HostedSource && LOADS.contains(request.action())) {
            return LinkReply.refused(
                    requireNonNull(HostedSource.cannot("refresh or repair one").getMessage()));
        }
        List<TableName> all = session.book().captured();
        String wanted = request.table();
        List<TableName> tables = all.stream()
                .filter(table -> wanted == null || table.toString().equals(wanted))
                .toList();
        if (wanted != null && tables.isEmpty()) {
            return LinkReply.refused("No table " + wanted + " is captured."
                    + Text.didYouMean(
                            wanted, all.stream().map(TableName::toString).toList()));
        }
        String which = wanted == null ? Text.count(tables.size(), "table") : wanted;
        return switch (request.action()) {
            case REFRESH -> refresh(tables, which, session);
            case REPAIR -> repair(request, tables, session);
            case CANCEL_REFRESH -> cancel(tables, session.loads());
            case SCHEMA_REPORT -> report(tables, session.book());
            case SCHEMA_CLEAR -> {
                session.book().clearSchemas(tables);
                yield LinkReply.done("Dropped the cached schemas of " + which + ".");
            }
            case SCHEMA_RESET -> {
                session.stream().forgetDefinitions();
                session.book().clearSchemas(tables);
                session.book().reconcile(session.source().capture(), true);
                discardSurveys();
                yield LinkReply.done("Reread the definitions of " + which + ".");
            }
            case ACKNOWLEDGE -> acknowledge(session.state());
            case STATUS -> LinkReply.refused("This publisher cannot do that here.");
        };
    }

    private static LinkReply refresh(List<TableName> tables, String which, Session session) {
        var reply = new StringBuilder("Refreshing " + which + ".");
        for (TableName table : tables) {
            session.loads().refresh(table);
            session.readback()
                    .obstacle(table)
                    .ifPresent(cause -> reply.append(
                            " Rows that were deleted from " + table + " will not be retracted, as " + cause + "."));
        }
        return LinkReply.done(reply.toString());
    }

    private static LinkReply repair(LinkRequest request, List<TableName> tables, Session session) {
        if (request.table() == null || request.keyFile() == null)
            return LinkReply.refused("A repair needs a table and its keys.");
        TableName table = tables.get(0);
        if (session.loads().purpose(table).isPresent())
            return LinkReply.refused("A load of " + table + " is in progress.");
        try {
            session.loads().repair(table, KeySet.read(Path.of(request.keyFile())));
            return LinkReply.done("Repairing " + table + ".");
        } catch (IOException e) {
            return LinkReply.refused("The publisher could not read the keys: " + e.getMessage() + ".");
        }
    }

    private static LinkReply cancel(List<TableName> tables, Loads loads) {
        List<TableName> refreshing = tables.stream()
                .filter(table -> loads.purpose(table)
                        .filter(purpose -> purpose != LoadProgress.Purpose.SNAPSHOT)
                        .isPresent())
                .toList();
        if (refreshing.isEmpty()) return LinkReply.refused("No refresh is in progress.");
        refreshing.forEach(loads::cancel);
        return LinkReply.done("Cancelled the refresh of "
                + refreshing.stream().map(TableName::toString).collect(Collectors.joining(", ")) + ".");
    }

    private static LinkReply report(List<TableName> tables, TableBook book) {
        var schemas = new TreeMap<String, String>();
        try {
            tables.forEach(table -> schemas.putAll(book.schemaReport(table)));
        } catch (Fault e) {
            if (!e.needsPerson()) throw e;
            return LinkReply.refused(e.problem() + " " + e.repair());
        }
        return new LinkReply(true, Text.count(schemas.size(), "schema") + ".", null, schemas);
    }

    private static LinkReply acknowledge(State state) {
        List<String> cleared = Board.standingConcerns(state);
        state.clearSkipped();
        List.copyOf(state.tables()).forEach(table -> state.put(table.withCapture(table.captured(), null)));
        return LinkReply.done(
                cleared.isEmpty() ? "There was nothing to acknowledge." : "Acknowledged: " + String.join(" ", cleared));
    }
}
