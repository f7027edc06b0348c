package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.BACKOFF;
import static dev.tailrace.control.messages.AgentState.EXITED;
import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.STARTING;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.control.messages.AgentState.STOPPING;

import dev.tailrace.control.Fault;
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

    void recover(Launcher.@Nullable Trace trace, boolean hasProcesses) {
        new Recovery(status, holds, cycle, runner).recover(trace, hasProcesses);
    }

    Attempt start(String cause, List<String> arguments) {
        status.invocation();
        if (!arguments.isEmpty()) refuseIfUp();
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

    void refuseIfUp() {
        if (status.isUp() || cycle.next != null) {
            throw Fault.halt(status.name() + " is already running or starting.", "Stop it first.");
        }
    }

    Attempt restart(String cause) {
        status.invocation().findProgram();
        if (status.isUp()) {
            var unused = cycle.bringDown("stopped for a restart", Told.RESTART);
        }
        return start(cause, List.of());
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
