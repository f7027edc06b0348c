package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.BACKOFF;
import static dev.tailrace.control.messages.AgentState.EXITED;
import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STARTING;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.control.messages.AgentState.STOPPING;

import dev.tailrace.control.Fault;
import dev.tailrace.daemon.cluster.Goal.Wish;
import dev.tailrace.daemon.process.Launcher;
import dev.tailrace.daemon.process.Run;
import dev.tailrace.daemon.process.RunRecord.Told;
import dev.tailrace.daemon.supervisor.Attempt.Result;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What can be asked of one agent, on the loop's thread. Its {@link RunCycle} carries it out. */
final class Agent {
    static final String SHUT_DOWN = "the daemon shut down";

    private final AgentStatus status;
    private final Holds holds;
    private final RunCycle cycle;
    private final Runner runner;
    private final Loop.Timer timer;

    Agent(AgentStatus status, Runner runner, StateDirectory store, Loop.Timer timer) {
        this.status = status;
        this.runner = runner;
        this.timer = timer;
        holds = new Holds(store, status.name());
        cycle = new RunCycle(status, holds, runner, timer);
        Ending failure = holds.saved().failure();
        if (failure != null) status.exitStatus = failure.status();
        status.lastFailure = failure;
    }

    AgentStatus status() {
        return status;
    }

    Holds holds() {
        return holds;
    }

    boolean hasSurvivors() {
        return cycle.survivors.live();
    }

    void recover(Launcher.@Nullable Trace trace, boolean hasProcesses) {
        new Recovery(status, holds, cycle, runner).recover(trace, hasProcesses);
    }

    /** An operator's orders go to the whole cluster, if the agent is clustered. */
    Attempt orderStart(String cause, List<String> arguments) {
        if (!arguments.isEmpty()) checkOverride();
        return status.seat == null ? start(cause, arguments) : status.seat.goal.order(Wish.RUN, cause, arguments);
    }

    Attempt orderRestart(String cause) {
        if (status.seat != null) return status.seat.goal.order(Wish.RESTART, cause, List.of());
        status.invocation().findProgram();
        interrupt();
        return start(cause, List.of());
    }

    CompletableFuture<Result> orderStop(String cause) {
        return status.seat == null ? stop(cause) : status.seat.goal.stop(cause);
    }

    Attempt start(String cause, List<String> arguments) {
        status.invocation();
        holds.release();
        return switch (status.state()) {
            case STARTING, RUNNING -> cycle.attempt;
            case STOPPING -> {
                if (cycle.next == null) cycle.next = Attempt.requested(cause, arguments);
                if (status.run != null && cycle.next.arguments().isEmpty()) status.run.noteTold(Told.RESTART);
                yield cycle.next;
            }
            case STOPPED, EXITED, FAILED, BACKOFF, STANDBY -> {
                cycle.launch(Attempt.requested(cause, arguments));
                yield cycle.attempt;
            }
        };
    }

    void checkOverride() {
        if (status.isUp() || cycle.next != null) {
            throw Fault.halt(status.name() + " is already running or starting.", "Stop it first.");
        }
        if (status.seat != null) status.seat.checkOverride();
    }

    /** The first half of a restart. */
    void interrupt() {
        endRun("stopped for a restart", Told.RESTART);
    }

    /** Whether the last launch ended before it had started. */
    boolean failedToStart() {
        var started = cycle.attempt.started();
        return started.isDone() && !started.join().good();
    }

    /**
     * Like the next two, this is asked again and again, and takes one step each time.
     *
     * @param unattended whether no other host is known to watch the log that its source keeps
     */
    void standBy(String reason, boolean unattended) {
        if (status.isBusy() || hasSurvivors()) {
            endRun(reason, Told.STOP);
        } else if (status.state() != STANDBY || !status.reason().equals(reason)) {
            cycle.standBy(reason);
            if (unattended) cycle.rest();
        }
    }

    void keepHalted() {
        Ending halt = holds.saved().failure();
        if (status.isBusy() || hasSurvivors()) {
            endRun("halted on another host", Told.STOP);
        } else if (halt != null && !halt.equals(status.because())) {
            timer.cancel();
            status.record(halt);
            cycle.fail(halt);
        }
    }

    void stayUnstarted() {
        if (status.state() == STANDBY) status.enter(STOPPED, status.idleReason());
    }

    /** It does not start by itself, as the other hosts would do the same. */
    void unseat() {
        if (status.seat != null) status.seat.vacate();
        status.seat = null;
        stayUnstarted();
    }

    private void endRun(String cause, Told told) {
        if (!status.isUp()) return;
        var unused = cycle.bringDown(cause, told);
    }

    /** Completes, with the reason of its new state, once no process is left. */
    CompletableFuture<Result> stop(String cause) {
        holds.hold(Hold.STOPPED, cause, status.lastFailure);
        return cycle.bringDown(cause, Told.STOP);
    }

    /** Leaves no hold, so that {@code auto_start} decides at the next daemon's start. */
    CompletableFuture<?> stopForShutdown() {
        if (status.isBusy() || status.state() == BACKOFF) return cycle.bringDown(SHUT_DOWN, Told.STOP);
        if (holds.isOnDisk() && !cycle.survivors.live()) runner.forgetRun(status.name());
        return CompletableFuture.completedFuture("");
    }

    /** The entry has gone from the file; a run that is under way is left alone. */
    void unlist() {
        if (cycle.next != null) cycle.next.markEnded(false, Ending.of("removed from the config"));
        cycle.next = null;
        status.unlist();
        if (status.isBusy()) return;
        timer.cancel();
        status.watch.pause();
        runner.forgetRun(status.name());
    }

    void checkAdoptedRun() {
        Run run = status.run;
        if (run != null
                && run.isAdopted()
                && (!run.isAlive() || run.exitStatus().isPresent())) cycle.ended(run);
    }
}
