package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.RUNNING;
import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STOPPED;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Goal;
import dev.tailrace.daemon.cluster.Goal.Wish;
import dev.tailrace.daemon.cluster.Member;
import dev.tailrace.daemon.cluster.Placement;
import dev.tailrace.daemon.supervisor.Attempt.Result;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a clustered agent's hold on this host and its {@link Goal} in the cluster the same. A stop or a halt takes
 * effect here first, and is posted until that succeeds or the cluster has another goal; a start takes effect only once
 * it has been posted.
 */
final class SharedGoal {
    private static final Logger LOG = LoggerFactory.getLogger(SharedGoal.class);
    private static final String NO_GOAL = "";
    private static final String NOT_TAKEN = "The cluster's Kafka has not taken the order.";
    private static final Result STOPPED_ALONE = new Result(
            false,
            new Ending(
                    null,
                    "stopped on this host alone",
                    NOT_TAKEN,
                    "Stop it on one of the others too. This host tells them when it can, unless they have had another order.",
                    List.of()));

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
    /** Whether the start that is under way here is a person's, who is to hear of a halt at once. */
    private boolean ordered;

    private @Nullable ExitReport declined;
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

    /** The halt for which this host leaves the agent to the others. */
    @Nullable
    ExitReport declined() {
        return declined;
    }

    void reconsider() {
        declined = null;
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
        if (holds.saved().knownGoal() == null) holds.noteGoal(NO_GOAL);
        CompletableFuture<Result> here = agent.stop(cause);
        // A write would wait for the network, and could then land on top of an order that this host has not seen.
        if (member.view().isCutOff()) stopped.complete(STOPPED_ALONE);
        else
            post(
                    Goal.of(Wish.STOP, cause, null),
                    List.of(),
                    () -> callers.awaitStop(stopped),
                    why -> stopped.complete(STOPPED_ALONE));
        return here.thenCombine(stopped, (local, everywhere) -> local.good() ? everywhere : local);
    }

    void follow(ClusterView view) {
        if (view.placement() == null || posting > 0) return;
        Goal next = view.goals().get(status.name());
        if (!holds.is(Hold.HALTED)) haltedNanos = null;
        if (next == null ? !holds.is(Hold.NONE) : hasOwnHold() && !isNews(next)) {
            // Only a view that is up to date can tell that the hold is still the last word.
            if (view.isCertain()) share(view, next == null);
        } else if (next == null) {
            holds.noteGoal(NO_GOAL);
            // It was started by hand before it was clustered, and is to run on the next host too.
            if (status.isUp() && !status.spec().autoStart()) post(Goal.of(Wish.RUN, status.reason(), null));
        } else if (!next.equals(current)) {
            if (hasOwnHold())
                LOG.info("What held {} here gives way to the cluster's order: {}.", status.name(), next.cause());
            current = next;
            obey(next);
            holds.noteGoal(next.id());
        }
        informed = true;
        due &= view.isHere(status.name());
        ordered &= view.isHere(status.name()) && status.state() != RUNNING;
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

    /** A hold from before the agent was clustered here yields to nothing. */
    private boolean isNews(Goal goal) {
        String known = holds.saved().knownGoal();
        return known != null && !known.equals(goal.id());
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
            if (!saved.shared() && mayFareBetterElsewhere(view)) decline(halt);
            else post(Goal.of(Wish.HALT, "exited with status " + Fault.EXIT_HALT + " on " + view.host(), halt));
        }
    }

    /** The fault may be this host's alone, such as a missing password file. If not, the last host to try halts it. */
    private boolean mayFareBetterElsewhere(ClusterView view) {
        Placement placement = view.placement();
        return !ordered && agent.failedToStart() && placement != null && placement.hasSpareHostFor(status.name());
    }

    private void decline(ExitReport halt) {
        LOG.warn("{} could not start on this host, and is left to the others.", status.name());
        declined = halt;
        holds.release();
    }

    private void obey(Goal goal) {
        due = goal.wish().runs();
        ordered = due && informed;
        reconsider();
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
                                                NOT_TAKEN,
                                                "See tailmon display " + status.name() + ", and try again.")));
                            }
                            changed.run();
                        },
                        loop);
    }
}
