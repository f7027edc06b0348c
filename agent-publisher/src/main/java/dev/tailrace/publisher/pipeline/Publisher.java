package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.LinkReply;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Format;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.snapshot.Loads;
import dev.tailrace.publisher.state.State;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one publisher: connects, pumps, and after a passing fault starts over from the checkpoint. */
public final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final long FIRST_DELAY_MILLIS = 200;
    private static final long LONGEST_DELAY_MILLIS = 3000;

    private final PublisherConfig config;
    private final RunOptions options;
    private final Board board;
    private final Startup startup;
    private final Commands commands = new Commands();
    private final CountDownLatch stop = new CountDownLatch(1);
    private @Nullable Position goal;
    private @Nullable ChangeHalt pendingHalt;
    private @Nullable Position firstEnd;
    private @Nullable String lastProblem;
    private long delayMillis = FIRST_DELAY_MILLIS;

    public Publisher(PublisherConfig config, RunOptions options) {
        this.config = config;
        this.options = options;
        board = new Board(config);
        startup = new Startup(config, options);
    }

    /**
     * Runs until it is stopped, or has caught up if that was asked. A fault before the first connection ends it too, as
     * that is most often a mistake in the config.
     *
     * @return whether it caught up
     */
    public boolean run() throws InterruptedException {
        try (var monitor = new Monitor(config.source(), board)) {
            do {
                try {
                    return connectAndPump(monitor);
                } catch (ChangeHalt halt) {
                    pendingHalt = halt;
                } catch (Fault fault) {
                    recover(fault);
                }
            } while (!stop.await(delayMillis, TimeUnit.MILLISECONDS));
            return false;
        }
    }

    /** May be called from any thread. */
    public void stop() {
        stop.countDown();
    }

    /** May be called from any thread. */
    public PublisherStatus status() {
        return board.status();
    }

    /** Serves the agent link, on its threads. */
    public LinkReply answer(LinkRequest request) {
        return request.action() == LinkRequest.Action.STATUS ? LinkReply.of(board.status()) : commands.submit(request);
    }

    private void recover(Fault fault) {
        if (Gap.is(fault) && !board.hasReached(firstEnd) && startup.abandonLog()) {
            LOG.warn("{} Starting over with a snapshot, as asked.", fault.problem());
            goal = null;
            return;
        }
        if (fault.needsPerson() || !board.hasStarted() || startup.isDisplaced()) throw fault;
        board.disconnected(
                fault.problem(), fault.problem().startsWith(config.target().label()));
        if (!fault.problem().equals(lastProblem)) LOG.warn("{} {} Reconnecting.", fault.problem(), fault.repair());
        LOG.debug("The cause:", fault);
        lastProblem = fault.problem();
        delayMillis = Math.min(
                LONGEST_DELAY_MILLIS, delayMillis + ThreadLocalRandom.current().nextLong(delayMillis));
        // A rival fences before it can record itself as the owner. To come back in between would be to fence it back.
        if (config.target().suggestsRival(fault)) delayMillis = LONGEST_DELAY_MILLIS;
    }

    private boolean connectAndPump(Monitor monitor) {
        try (Target target = config.target().connect();
                Source source = config.source().connect()) {
            State state = startup.takeOver(source, target);
            Format format = config.format().open(target.schemas());
            try (var loads = new Loads(config.source(), config.loads(), state.storedLoads(), state)) {
                var book = new TableBook(config, source, format, target, state, loads);
                Position position = startup.settle(source, target, state, book, monitor::report);
                if (options.untilCaughtUp() && goal == null) goal = source.now();
                if (options.restart() == Restart.SNAPSHOT && firstEnd == null) firstEnd = source.now();
                try (ChangeStream stream = source.stream(position, target.fences() || startup.hasOwned())) {
                    var readback = new Readback(config, source, target, format, state, book, board.watchdog());
                    return pump(new Session(source, target, format, state, loads, book, readback, stream), monitor);
                }
            }
        }
    }

    private boolean pump(Session session, Monitor monitor) {
        Position position = session.stream().position();
        LOG.info(
                "Publisher {} is streaming {} from {}.",
                config.name(),
                session.source() instanceof HostedSource
                        ? "through its connector"
                        : Text.count(session.book().captured().size(), "table"),
                position);
        lastProblem = null;
        delayMillis = FIRST_DELAY_MILLIS;
        board.show(session.state(), session.loads());
        board.connected(position);
        board.watchdog().watch(session.stream());
        commands.discardSurveys();
        monitor.reportTo(commands);
        try {
            var batch = new Batch(session, startup, board, options.skip(), pendingHalt);
            return new Pump(session, batch, board, commands).run(() -> stop.getCount() == 0, goal);
        } finally {
            monitor.reportTo(null);
            board.watchdog().watch(null);
        }
    }
}
