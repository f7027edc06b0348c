package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STOPPED;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.control.link.Lease;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Member;
import dev.tailrace.daemon.cluster.Report;
import dev.tailrace.daemon.config.Invocation;
import dev.tailrace.daemon.supervisor.SavedState.Hold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A clustered agent's place on this host: it runs while the cluster wants it to and has put it here, and otherwise
 * stands by. For the loop's thread.
 */
final class Seat {
    static final String WAITING = "waiting for the cluster";

    private static final Logger LOG = LoggerFactory.getLogger(Seat.class);

    final SharedGoal goal;

    private final Agent agent;
    private final AgentStatus status;
    private final Member member;
    private final Loop loop;
    private final StateDirectory store;
    private ClusterView view;
    private @Nullable String obstacle;
    private @Nullable Report reported;
    private @Nullable Lease lease;
    private @Nullable Long nowhereNanos;
    private boolean vacated;

    Seat(Agent agent, Member member, Loop loop, StateDirectory store) {
        this.store = store;
        this.agent = agent;
        this.member = member;
        this.loop = loop;
        status = agent.status();
        view = member.view();
        goal = new SharedGoal(agent, member, loop, this::changed);
        checkFitness();
    }

    /** The agent is no longer this seat's business. */
    void vacate() {
        vacated = true;
        goal.abandon();
        keepLease();
    }

    void changed() {
        loop.execute(() -> reconcile(view));
    }

    void reconcile(ClusterView next) {
        if (vacated) return;
        view = next;
        goal.follow(view);
        // So that this host measures the retained log too, should the other be gone by then.
        Report report = view.reportOn(status.name());
        if (report != null && report.state() == AgentState.RUNNING)
            agent.holds().notePublished();
        place();
        if (!runsNowhere()) nowhereNanos = null;
        else if (nowhereNanos == null) nowhereNanos = System.nanoTime();
        keepLease();
        report();
        goal.answer(view);
    }

    /** Whether a launch now would be the cluster's only one. */
    boolean mayLaunch() {
        return !vacated && view.isCertain() && view.isHere(status.name()) && goal.isToRun() && goal.declined() == null;
    }

    /** A host that could not even launch the agent must not be given it. */
    void checkFitness() {
        try {
            Invocation invocation = status.invocation();
            if (!status.isBusy()) invocation.findProgram();
            Path file = invocation
                    .workingDirectory()
                    .resolve(invocation.publisherFile().orElseThrow());
            obstacle = status.isBusy() || Files.isReadable(file) ? null : file + " cannot be read.";
        } catch (Fault fault) {
            obstacle = fault.problem();
        }
    }

    boolean isFit() {
        return obstacle == null && goal.declined() == null && !agent.hasSurvivors();
    }

    @Nullable
    String activeHost() {
        return view.isCutOff() || !goal.isToRun() ? null : view.hostOf(status.name());
    }

    /** For how long it should have been running, and has not on any host that this one knows of. */
    Optional<Duration> timeNowhere() {
        return Optional.ofNullable(nowhereNanos).map(since -> Duration.ofNanos(System.nanoTime() - since));
    }

    List<String> concerns() {
        var concerns = new ArrayList<String>();
        if (obstacle != null) concerns.add("This host cannot run it. " + obstacle);
        ExitReport declined = goal.declined();
        if (declined != null)
            concerns.add("This host could not start it, and will not try again before a reload. " + declined.problem()
                    + " " + declined.repair());
        if (view.isCutOff())
            concerns.add("This host has not heard from the cluster for " + Text.time(view.silence()) + ".");
        else if (view.placement() != null && goal.isToRun() && activeHost() == null)
            concerns.add("No host can run it.");
        if (view.trouble() != null) concerns.add(view.trouble());
        Report report = view.reportOn(status.name());
        if (status.state() == STANDBY && !view.isCutOff() && report != null && report.failure() != null)
            concerns.add("It is " + report.state() + " on " + report.host() + ".");
        return concerns;
    }

    private void place() {
        AgentState state = status.state();
        if (agent.holds().is(Hold.STOPPED)) return;
        if (agent.holds().is(Hold.HALTED)) agent.keepHalted();
        else if (view.placement() != null && !goal.isToRun()) agent.stayUnstarted();
        else if (mayLaunch()) goal.startIfDue();
        else if (state == STOPPED || state == STANDBY || hasMoved()) agent.standBy(whereabouts(), hasNoKnownHost());
    }

    private boolean hasNoKnownHost() {
        return view.isCutOff() || (view.placement() != null && view.hostOf(status.name()) == null);
    }

    /** A host that has yet to read the goals must assume that what has published is still meant to. */
    private boolean runsNowhere() {
        boolean wanted = goal.isToRun() || agent.holds().saved().hasPublished();
        return status.state() == STANDBY && wanted && hasNoKnownHost();
    }

    /** A publisher that still gets its messages through has not been fenced, whatever has become of the cluster. */
    private boolean hasMoved() {
        if (goal.declined() != null || (view.placement() != null && !view.isHere(status.name()))) return true;
        PublisherStatus said = status.watch.status();
        return view.isCutOff() && said != null && said.activity().startsWith(PublisherStatus.BLOCKED_ON);
    }

    private String whereabouts() {
        String host = view.hostOf(status.name());
        if (view.isCutOff()) return "cut off from the cluster";
        if (view.placement() == null || view.isHere(status.name())) return WAITING;
        return (host == null ? "no host can run it" : "active on " + host)
                + (store.isDrained() ? "; this host is drained" : "");
    }

    private void keepLease() {
        Path link = status.run == null ? null : status.run.link();
        try {
            if (link != null && status.isUp() && mayLaunch()) {
                lease = Lease.beside(link);
                lease.grant(view.certainty());
            } else if (lease != null) {
                lease.revoke();
                lease = null;
            }
        } catch (IOException e) {
            LOG.warn("The lease of {} cannot be written: {}.", status.name(), DurableFile.explain(e));
        }
    }

    private void report() {
        if (!view.isCertain() || !view.isHere(status.name())) {
            reported = null;
            return;
        }
        if (!goal.isSettled()) return;
        Ending ending = status.because();
        ExitReport failure = ending == null || ending.isGood()
                ? null
                : new ExitReport(ending.explain(false), Objects.requireNonNullElse(ending.repair(), ""));
        Report report = Report.of(view.host(), goal.current(), status.state(), failure);
        if (report.equals(reported)) return;
        reported = report;
        var unused = member.post(status.name(), report)
                .whenCompleteAsync(
                        (done, failed) -> {
                            if (failed != null) reported = null;
                        },
                        loop);
    }

    /** An override is for one launch, which only the host that has the agent can promise. */
    void checkOverride() {
        if (view.isCertain() && view.isHere(status.name())) return;
        throw Fault.halt(
                "--restart and --skip work only on the host that has " + status.name() + ".",
                view.hostOf(status.name()) == null || !view.isCertain()
                        ? "Try again when the cluster has placed it."
                        : "Give this command to " + view.hostOf(status.name()) + ".");
    }
}
