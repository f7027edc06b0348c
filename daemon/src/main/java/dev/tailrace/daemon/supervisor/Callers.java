package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Goal;
import dev.tailrace.daemon.cluster.Report;
import dev.tailrace.daemon.supervisor.Attempt.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Those who wait on this host for a clustered agent to start or stop, wherever it is. */
final class Callers {
    private final List<Attempt> starts = new ArrayList<>();
    private final List<CompletableFuture<Result>> stops = new ArrayList<>();

    void awaitStart(Attempt attempt) {
        starts.add(attempt);
    }

    void awaitStop(CompletableFuture<Result> stopped) {
        stops.add(stopped);
    }

    void answer(Goal goal, ClusterView view, String agent) {
        Report report = view.reportOn(agent);
        boolean isOutcome = report != null && goal.id().equals(report.goal()) && report.isOutcome();
        boolean homeless = view.hostOf(agent) == null;
        Ending ordered = Ending.reported(goal.halt() == null ? null : Fault.EXIT_HALT, goal.cause(), goal.halt());
        if (goal.wish().runs()) endStops(false, Ending.of("meanwhile " + goal.cause()));
        else endStarts(false, ordered);

        if (homeless) {
            endStops(true, ordered);
            endStarts(false, Ending.of("not started until a host can run it"));
        } else if (report != null && isOutcome && report.state() == AgentState.RUNNING) {
            // A clustered agent is not meant to end, so there is nothing more to wait for.
            endStarts(true, Ending.of(goal.cause() + "; active on " + report.host()));
        } else if (report != null && isOutcome) {
            var down = Ending.reported(null, report.state() + " on " + report.host(), report.failure());
            boolean held = report.state() == AgentState.STOPPED || goal.halt() != null;
            endStops(held, held ? ordered : down);
            // STOPPED is also a step of a restart.
            if (report.state() != AgentState.STOPPED) endStarts(false, down);
        }
    }

    void fail(Ending why) {
        endStarts(false, why);
        endStops(false, why);
    }

    private void endStarts(boolean good, Ending why) {
        starts.forEach(attempt -> attempt.markEnded(good, why));
        starts.clear();
    }

    private void endStops(boolean good, Ending why) {
        stops.forEach(stop -> stop.complete(new Result(good, why)));
        stops.clear();
    }
}
