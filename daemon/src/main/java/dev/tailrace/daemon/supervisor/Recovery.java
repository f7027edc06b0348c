package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.control.messages.AgentState.STOPPING;

import dev.tailrace.daemon.process.Launcher;
import dev.tailrace.daemon.process.Run;
import dev.tailrace.daemon.process.RunRecord;
import dev.tailrace.daemon.process.RunRecord.Told;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes an agent up where an earlier daemon left off, if one did. */
final class Recovery {
    private final AgentStatus status;
    private final Holds holds;
    private final RunCycle cycle;
    private final Runner runner;

    Recovery(AgentStatus status, Holds holds, RunCycle cycle, Runner runner) {
        this.status = status;
        this.holds = holds;
        this.cycle = cycle;
        this.runner = runner;
    }

    void recover(Launcher.@Nullable Trace trace, boolean hasProcesses) {
        if (trace != null && trace.thisBoot())
            cycle.survivors = new Survivors(trace.record().survivors());
        if (trace != null && trace.run() != null) {
            adopt(trace.run(), trace.record().told());
        } else if (hasProcesses) {
            status.enter(STOPPING, "ending processes that an earlier run left");
            cycle.sweep(() -> resume(trace, true));
        } else {
            resume(trace, false);
        }
    }

    private void adopt(Run run, @Nullable Told told) {
        Path link = run.link();
        status.restarts = run.facts().restarts();
        status.began(run, "adopted from an earlier daemon");
        if (holds.is(Hold.STOPPED)) {
            var unused = cycle.bringDown(holds.saved().reason(), Told.STOP);
        } else if (told != null) {
            var unused = cycle.bringDown("stopped by an earlier daemon", told);
            cycle.next = sequelTo(told);
        } else if (link != null) {
            status.watch.follow(link, cycle::started);
        } else {
            cycle.started();
        }
    }

    private void resume(Launcher.@Nullable Trace trace, boolean hadProcesses) {
        RunRecord record = trace == null ? null : trace.record();
        Ending ending = record == null ? null : runner.endingOf(status.spec(), record.facts(), record.exitStatus());
        boolean thisBoot = trace != null && trace.thisBoot();
        if (cycle.survivors.live()) {
            cycle.failForSurvivors();
        } else if (cycle.stopCause != null || holds.is(Hold.STOPPED)) {
            cycle.settleStopped(
                    Objects.requireNonNullElse(cycle.stopCause, holds.saved().reason()));
        } else if (holds.is(Hold.HALTED)) {
            cycle.fail(Objects.requireNonNullElse(holds.saved().failure(), Ending.of("halted")));
        } else if (cycle.next != null || status.spec().invocation() == null) {
            status.enter(STOPPED, status.idleReason());
        } else if (thisBoot && record != null && record.told() != null) {
            Attempt sequel = sequelTo(record.told());
            if (sequel != null) cycle.launch(sequel);
            else cycle.settleStopped(Agent.SHUT_DOWN);
        } else if (record != null && ending != null && (ending.isHalt() || (thisBoot && ending.status() != null))) {
            status.restarts = record.facts().restarts();
            status.record(ending);
            cycle.decide(ending);
        } else if (status.spec().autoStart()) {
            cycle.launch(Attempt.unattended("started with the daemon"));
        } else if (thisBoot || hadProcesses) {
            Ending lost = Ending.of("lost while no daemon watched");
            status.record(lost);
            cycle.decide(lost);
        } else {
            status.enter(STOPPED, status.idleReason());
            cycle.rest();
        }
    }

    /** The start that follows a run which an earlier daemon told to end, if one does. */
    private @Nullable Attempt sequelTo(Told told) {
        if (!status.isListed()) return null;
        if (told == Told.RESTART) return Attempt.unattended("restarted, as an earlier daemon was asked");
        return status.spec().autoStart() ? Attempt.unattended("started with the daemon") : null;
    }
}
