package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STOPPED;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Goal;
import dev.tailrace.daemon.cluster.Goal.Wish;
import dev.tailrace.daemon.cluster.Member;
import dev.tailrace.daemon.supervisor.Attempt.Result;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a clustered agent's hold on this host and its {@link Goal} in the cluster the same. A stop or a halt takes
 * effect here first, and is posted until that succeeds; a start takes effect only once it has been posted.
 */
final class SharedGoal {
    private final Agent agent;
    private final AgentStatus status;
    private final Holds holds;
    private final Member member;
    private final Loop loop;
    private final Runnable changed;
    private final Callers callers = new Callers();

    private @Nullable Goal current;
    private boolean informed;
    private int posting;
    /** Whether an order has yet to be carried out, which also ends a wait or a failure. */
    private boolean due;

    private List<String> arguments = List.of();
    private @Nullable Long haltedNanos;

    SharedGoal(Agent agent, Member member, Loop loop, Runnable changed) {
        this.agent = agent;
        this.member = member;
        this.loop = loop;
        this.changed = changed;
        status = agent.status();
        holds = agent.holds();
    }

    @Nullable
    Goal current() {
        return current;
    }

    boolean isToRun() {
        if (!holds.is(Hold.NONE)) return false;
        return current == null
                ? status.spec().autoStart() || status.isUp()
                : current.wish().runs();
    }

    /** Whether this host has nothing left to tell the others. */
    boolean isSettled() {
        return informed && posting == 0 && !hasOwnHold();
    }

    Attempt order(Wish wish, String cause, List<String> extra) {
        Attempt attempt = Attempt.requested(cause, extra);
        post(
                Goal.of(wish, cause, null),
                extra,
                () -> callers.awaitStart(attempt),
                why -> attempt.markEnded(false, why));
        return attempt;
    }

    CompletableFuture<Result> stop(String cause) {
        var stopped = new CompletableFuture<Result>();
        CompletableFuture<Result> here = agent.stop(cause);
        post(
                Goal.of(Wish.STOP, cause, null),
                List.of(),
                () -> callers.awaitStop(stopped),
                why -> stopped.complete(new Result(
                        false,
                        new Ending(
                                null,
                                "stopped on this host alone",
                                why.problem(),
                                "This host tells the others when it can. Meanwhile, stop it on one of them too.",
                                List.of()))));
        return here.thenCombine(stopped, (local, everywhere) -> local.good() ? everywhere : local);
    }

    void follow(ClusterView view) {
        if (view.placement() == null || posting > 0) return;
        Goal next = view.goals().get(status.name());
        if (!holds.is(Hold.HALTED)) haltedNanos = null;
        if (hasOwnHold() || (next == null && !holds.is(Hold.NONE))) {
            share(view, next == null);
        } else if (next == null) {
            // It was started by hand before it was clustered, and is to run on the next host too.
            if (status.isUp() && !status.spec().autoStart()) post(Goal.of(Wish.RUN, status.reason(), null));
        } else if (!next.equals(current)) {
            current = next;
            obey(next);
        }
        informed = true;
        due &= view.isHere(status.name());
        if (!due) arguments = List.of();
    }

    void startIfDue() {
        boolean idle = status.state() == STOPPED || status.state() == STANDBY;
        if (!status.isBusy() && (idle || due)) {
            agent.start(due && current != null ? current.cause() : "placed here by the cluster", arguments);
        }
        if (status.isBusy() && !status.isUp()) return;
        due = false;
        arguments = List.of();
    }

    void answer(ClusterView view) {
        if (view.isCutOff())
            callers.fail(Ending.of("the outcome is unknown, as this host is cut off from the cluster"));
        else if (current != null && isSettled()) callers.answer(current, view, status.name());
    }

    void abandon() {
        callers.fail(Ending.of("the outcome is unknown, as it has left the cluster"));
    }

    private boolean hasOwnHold() {
        return !holds.is(Hold.NONE) && !holds.saved().shared();
    }

    /** A publisher that had been replaced may halt on what its successor did, so that halt counts for nothing. */
    private void share(ClusterView view, boolean isFirst) {
        SavedState saved = holds.saved();
        if (holds.is(Hold.STOPPED)) {
            post(Goal.of(Wish.STOP, saved.reason(), null));
            return;
        }
        if (haltedNanos == null) haltedNanos = System.nanoTime();
        if (!view.isHere(status.name()) && !(isFirst && saved.shared())) {
            holds.release();
            changed.run();
        } else if (view.confirmedNanos() - haltedNanos > 0) {
            Ending ending = Objects.requireNonNullElse(saved.failure(), Ending.of("halted"));
            var halt = new ExitReport(
                    Objects.requireNonNullElse(ending.problem(), ending.how()),
                    Objects.requireNonNullElse(ending.repair(), ""));
            post(Goal.of(Wish.HALT, "exited with status " + Fault.EXIT_HALT + " on " + view.host(), halt));
        }
    }

    private void obey(Goal goal) {
        due = goal.wish().runs();
        switch (goal.wish()) {
            case RUN, RESTART -> {
                holds.release();
                if ((goal.wish() == Wish.RESTART && informed) || !arguments.isEmpty()) agent.interrupt();
            }
            case STOP -> {
                if (!holds.is(Hold.STOPPED) || !holds.saved().reason().equals(goal.cause())) {
                    var unused = agent.stop(goal.cause());
                }
            }
            case HALT -> holds.hold(Hold.HALTED, "", Ending.reported(Fault.EXIT_HALT, goal.cause(), goal.halt()));
        }
        holds.noteShared();
    }

    private void post(Goal goal) {
        post(goal, List.of(), () -> {}, why -> {});
    }

    private void post(Goal goal, List<String> extra, Runnable posted, Consumer<Ending> failed) {
        SavedState before = holds.saved();
        posting++;
        var unused = member.post(status.name(), goal)
                .whenCompleteAsync(
                        (done, failure) -> {
                            posting--;
                            if (failure == null) {
                                if (holds.saved().equals(before)) holds.noteShared();
                                arguments = extra;
                                posted.run();
                            } else {
                                failed.accept(Ending.reported(
                                        null,
                                        "not confirmed",
                                        new ExitReport(
                                                "The cluster's Kafka has not taken the order.",
                                                "See tailmon display " + status.name() + ", and try again.")));
                            }
                            changed.run();
                        },
                        loop);
    }
}
