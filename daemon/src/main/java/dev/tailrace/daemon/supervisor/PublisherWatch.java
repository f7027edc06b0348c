package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Health;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.Inspection;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.daemon.config.AgentSpec;
import dev.tailrace.daemon.config.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one publisher: while it runs, by asking it; while it rests, by measuring the log that its source
 * keeps. The state belongs to the loop, and the asking happens on other threads.
 */
final class PublisherWatch {
    private static final Duration WHILE_STARTING = Duration.ofMillis(100);
    private static final Duration WHILE_RUNNING = Duration.ofSeconds(1);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(3);

    /** The threads that all watches share. Measurements take turns, as each is a JVM and a database connection. */
    static final class Probes implements AutoCloseable {
        private final ExecutorService polls = Executors.newCachedThreadPool(task -> new Thread(task, "poll"));
        private final ExecutorService measurements =
                Executors.newSingleThreadExecutor(task -> new Thread(task, "measure"));
        private final Inspector inspector = new Inspector();

        Inspector inspector() {
            return inspector;
        }

        @Override
        public void close() {
            polls.shutdownNow();
            measurements.shutdownNow();
            inspector.close();
        }
    }

    private final Loop loop;
    private final Probes probes;
    private final Loop.Timer timer;
    /** Changes whenever the publisher starts or stops, so that a late answer is known as such. */
    private volatile Object phase = new Object();

    private @Nullable Path socket;
    private Runnable onStarted = () -> {};
    private @Nullable PublisherStatus status;
    private @Nullable Inspection inspection;
    private long answeredNanos;
    private boolean silent;

    PublisherWatch(Loop loop, Probes probes) {
        this.loop = loop;
        this.probes = probes;
        timer = loop.newTimer();
    }

    /** {@code started} is called each time the publisher says that it has. */
    void follow(Path link, Runnable started) {
        pause();
        socket = link;
        onStarted = started;
        status = null;
        inspection = null;
        answeredNanos = System.nanoTime();
        timer.set(Duration.ZERO, this::pollRegularly);
    }

    void pause() {
        phase = new Object();
        timer.cancel();
        socket = null;
        silent = false;
    }

    /** What was known has become another host's to tell. */
    void forget() {
        pause();
        status = null;
        inspection = null;
    }

    /** Measures now and then at intervals, each time by the entry as it then is. */
    void measure(Supplier<AgentSpec> entry) {
        Object mine = phase;
        AgentSpec spec = entry.get();
        Invocation invocation = spec.invocation();
        if (invocation == null || !invocation.isPublisher()) return;
        probes.measurements.execute(() -> {
            if (!mine.equals(phase)) return;
            Inspection found = inspectLog(invocation);
            loop.execute(() -> {
                if (!mine.equals(phase)) return;
                inspection = found;
                timer.set(spec.policy().logCheckInterval(), () -> measure(entry));
            });
        });
    }

    /** Completes on the loop, once the answer or its absence has been taken in. */
    CompletableFuture<?> poll() {
        Path link = socket;
        if (link == null) return CompletableFuture.completedFuture(true);
        Object mine = phase;
        long askedNanos = System.nanoTime();
        return CompletableFuture.supplyAsync(() -> ask(link), probes.polls)
                .thenAcceptAsync(
                        answer -> {
                            if (mine.equals(phase) && askedNanos - answeredNanos >= 0) takeIn(answer, askedNanos);
                        },
                        loop);
    }

    /** The last that it said, also after it has ended. */
    @Nullable
    PublisherStatus status() {
        return status;
    }

    @Nullable
    Inspection inspection() {
        return inspection;
    }

    /** Empty while it answers. */
    Optional<Duration> silence() {
        return silent ? Optional.of(Duration.ofNanos(System.nanoTime() - answeredNanos)) : Optional.empty();
    }

    private void pollRegularly() {
        Object mine = phase;
        var unused = poll().thenRun(() -> {
            boolean starting = status == null || !status.started();
            if (mine.equals(phase)) timer.set(starting ? WHILE_STARTING : WHILE_RUNNING, this::pollRegularly);
        });
    }

    private void takeIn(Optional<PublisherStatus> answer, long askedNanos) {
        silent = answer.isEmpty();
        if (answer.isEmpty()) return;
        status = answer.get();
        answeredNanos = askedNanos;
        if (answer.get().started()) onStarted.run();
    }

    private static Optional<PublisherStatus> ask(Path link) {
        try {
            var request = LinkRequest.of(LinkRequest.Action.STATUS, null);
            return Optional.ofNullable(AgentLink.ask(link, request, ANSWER_TIME).status());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private Inspection inspectLog(Invocation invocation) {
        try {
            return probes.inspector.inspect(invocation, "--log");
        } catch (Fault fault) {
            return new Inspection(Health.YELLOW, "The retained log cannot be measured. " + fault.problem(), null, null);
        }
    }
}
