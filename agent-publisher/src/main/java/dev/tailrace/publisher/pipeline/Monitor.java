package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Background;
import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the source through a connection of its own, also while the target is away: how long the log is, and which
 * tables there are.
 */
final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final long SURVEY_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Keeps surveys of a large catalog to a small share of the server's time. */
    private static final int REST_FACTOR = 50;

    private final Connector connector;
    private final Board board;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2, Background.threads("monitor"));
    private volatile @Nullable Commands owner;
    private volatile @Nullable Source source;
    private long nextSurveyNanos = System.nanoTime();

    @SuppressWarnings("FutureReturnValueIgnored") // They run until the pool is shut down.
    Monitor(Connector connector, Board board) {
        this.connector = connector;
        this.board = board;
        threads.scheduleWithFixedDelay(() -> board.watchdog().check(System.nanoTime()), 0, 200, TimeUnit.MILLISECONDS);
        threads.scheduleWithFixedDelay(this::look, 1, 1, TimeUnit.SECONDS);
    }

    /** Only while there is an owner to act on a survey may the source's set-up be changed. */
    void reportTo(@Nullable Commands commands) {
        owner = commands;
    }

    void report(Survey survey) {
        board.surveyed(survey).forEach(concern -> LOG.warn("{}", concern));
    }

    private void look() {
        Commands commands = owner;
        try {
            Source connected = source;
            if (connected == null) source = connected = connector.connect();
            board.measured(connected.logUsage());
            long start = System.nanoTime();
            if (commands == null || board.watchdog().isBlocked() || start - nextSurveyNanos < 0) return;
            Survey survey = connected.capture();
            nextSurveyNanos = start + Math.max(SURVEY_NANOS, REST_FACTOR * (System.nanoTime() - start));
            report(survey);
            commands.offer(survey, start);
        } catch (RuntimeException e) {
            // The stream meets and reports a passing fault itself.
            LOG.debug("Could not look at the source.", e);
            if (commands != null && !(e instanceof Fault fault && !fault.needsPerson())) commands.fail(e);
            disconnect();
        }
    }

    private void disconnect() {
        Source connected = source;
        source = null;
        if (connected != null) connected.close();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        disconnect();
    }
}
