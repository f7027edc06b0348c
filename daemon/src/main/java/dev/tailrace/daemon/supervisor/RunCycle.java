package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.BACKOFF;
import static dev.tailrace.control.messages.AgentState.EXITED;
import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STARTING;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.control.messages.AgentState.STOPPING;

import dev.tailrace.control.Fault;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.config.Invocation;
import dev.tailrace.daemon.process.Run;
import dev.tailrace.daemon.process.RunRecord.Told;
import dev.tailrace.daemon.process.Sweeper;
import dev.tailrace.daemon.supervisor.Attempt.Result;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One agent's state machine, for the loop's thread alone. Every run ends in STOPPING, which lasts until its last
 * process is gone, and nothing is launched before then: that is why there are never two instances.
 *
 * <pre>
 * STOPPED, EXITED, FAILED, BACKOFF  --start, or the delay is over--▶  STARTING  --has started--▶  RUNNING
 * STARTING, RUNNING  --stop, or the program ends--▶  STOPPING  --▶  STOPPED, EXITED, FAILED or BACKOFF
 * </pre>
 */
final class RunCycle {
    private static final Duration START_TIME = Duration.ofSeconds(1);

    Attempt attempt = Attempt.retry("started by an earlier daemon");
    /** A start that waits for STOPPING to end. */
    @Nullable
    Attempt next;
    /** Why the present run was told to end; none if it ends by itself. */
    @Nullable
    String stopCause;

    Survivors survivors = Survivors.NONE;

    private final AgentStatus status;
    private final Holds holds;
    private final Runner runner;
    private final Loop.Timer timer;
    private CompletableFuture<Result> stopped = new CompletableFuture<>();

    RunCycle(AgentStatus status, Holds holds, Runner runner, Loop.Timer timer) {
        this.status = status;
        this.holds = holds;
        this.runner = runner;
        this.timer = timer;
    }

    void launch(Attempt launching) {
        attempt = launching;
        stopCause = null;
        timer.cancel();
        if (survivors.live()) {
            launching.markEnded(false, failForSurvivors());
            return;
        }
        if (status.seat != null && !status.seat.mayLaunch()) {
            standBy(Seat.WAITING);
            launching.markEnded(false, Ending.of(Seat.WAITING));
            return;
        }
        status.countLaunch(launching.origin() == Attempt.Origin.RETRY);
        try {
            Invocation invocation = status.invocation();
            Run run = runner.launch(status.spec(), invocation, launching.arguments(), status.restarts, this::ended);
            status.began(run, launching.cause());
            Path link = run.link();
            if (link != null) status.watch.follow(link, this::started);
            else timer.set(START_TIME, this::started);
        } catch (Fault fault) {
            Ending ending = Ending.unlaunched(fault);
            status.record(ending);
            if (launching.isRetriedAfter(fault)) decide(ending);
            else fail(ending);
            launching.markEnded(false, ending);
        }
    }

    CompletableFuture<Result> bringDown(String cause, Told told) {
        if (next != null) next.markEnded(false, Ending.of(cause));
        next = null;
        stopCause = cause;
        if (status.run != null) status.run.noteTold(told);
        return switch (status.state()) {
            case STARTING, RUNNING -> {
                beginSweep(cause);
                yield stopped;
            }
            case STOPPING -> stopped;
            case STOPPED, EXITED, FAILED, BACKOFF, STANDBY -> {
                timer.cancel();
                if (survivors.live()) yield CompletableFuture.completedFuture(new Result(false, failForSurvivors()));
                settleStopped(cause);
                yield CompletableFuture.completedFuture(new Result(true, Ending.of(cause)));
            }
        };
    }

    void started() {
        Run run = status.run;
        if (status.state() != STARTING || run == null || !run.isAlive()) return;
        if (run.facts().publisher()) holds.notePublished();
        runner.vouchFor(run);
        status.enterRunning(run);
        timer.set(FailureStreak.STABLE, status.streak::reset);
        attempt.markStarted();
    }

    void ended(Run run) {
        if (run.equals(status.run) && status.isUp()) beginSweep("ended; clearing up after it");
    }

    private void beginSweep(String reason) {
        timer.cancel();
        status.watch.pause();
        status.enter(STOPPING, reason);
        Run run = Objects.requireNonNull(status.run);
        sweep(() -> finish(runner.endingOf(status.spec(), run)));
    }

    void sweep(Runnable settle) {
        String reason = status.reason();
        stopped = new CompletableFuture<>();
        runner.sweep(
                status.spec(),
                status.run,
                names -> status.explain(reason + "; waiting for " + names + " to obey TERM"),
                result -> swept(result, settle));
    }

    private void swept(Sweeper.Result result, Runnable settle) {
        CompletableFuture<Result> waiting = stopped;
        Run run = status.run;
        status.run = null;
        if (!result.survivors().isEmpty()) survivors = new Survivors(result.survivors());
        if (survivors.live()) {
            if (run != null) run.noteSurvivors(survivors.processes());
            Ending ending = failForSurvivors();
            attempt.markEnded(false, ending);
            waiting.complete(new Result(false, ending));
        } else {
            settle.run();
            String timeout = Text.time(status.spec().policy().stopTimeout());
            if (!result.killed().isEmpty()) status.remark(result.killed() + " ignored TERM, killed after " + timeout);
            waiting.complete(new Result(true, Ending.of(status.reason())));
        }
        Attempt pending = next;
        next = null;
        if (pending != null) launch(pending);
    }

    private void finish(Ending ending) {
        if (stopCause == null) {
            status.record(ending);
            decide(ending);
            attempt.markEnded(ending.isGood(), ending);
        } else {
            status.exitStatus = ending.status();
            settleStopped(stopCause);
            attempt.markEnded(false, Ending.of(stopCause));
        }
    }

    /** What follows a run that ended by itself. */
    void decide(Ending ending) {
        boolean again = switch (status.spec().policy().restart()) {
            case ALWAYS -> true;
            case ON_FAILURE -> !ending.isGood();
            case NEVER -> false;
        };
        if (ending.isHalt()) {
            if (next == null) holds.hold(Hold.HALTED, "", ending);
            fail(ending);
        } else if (again && status.isListed()) {
            Duration delay = status.streak.nextDelay(
                    !ending.isGood(), status.spec().policy().maxDelay());
            status.enter(BACKOFF, "restarting after " + Text.time(delay), ending);
            timer.set(delay, () -> launch(Attempt.retry("restarted after it " + ending.how())));
        } else if (ending.isGood()) {
            status.enter(EXITED, ending.how());
            rest();
        } else {
            fail(ending);
        }
    }

    void fail(Ending ending) {
        status.enter(FAILED, ending.isHalt() ? "halted" : "", ending);
        rest();
    }

    Ending failForSurvivors() {
        Ending ending = survivors.ending();
        status.record(ending);
        fail(ending);
        return ending;
    }

    void settleStopped(String cause) {
        status.streak.reset();
        status.enter(STOPPED, cause);
        runner.forgetRun(status.name());
        // With no hold, the stop is part of a restart or a shutdown.
        if (holds.is(Hold.STOPPED)) rest();
    }

    /** How its last run here ended no longer matters: the agent is another host's now, or may be. */
    void standBy(String reason) {
        timer.cancel();
        status.watch.forget();
        status.streak.reset();
        status.lastFailure = null;
        status.exitStatus = null;
        status.enter(STANDBY, reason);
        runner.forgetRun(status.name());
    }

    /** A publisher that is down still makes its source keep the log. */
    void rest() {
        status.watch.pause();
        if (holds.saved().hasPublished() && next == null && status.isListed()) status.watch.measure(status::spec);
    }
}
