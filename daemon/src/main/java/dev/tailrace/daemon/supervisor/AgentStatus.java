package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Health;
import dev.tailrace.control.Version;
import dev.tailrace.control.link.Inspection;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.metrics.Reading;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.config.AgentSpec;
import dev.tailrace.daemon.config.Invocation;
import dev.tailrace.daemon.process.ProcessId;
import dev.tailrace.daemon.process.Run;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The facts about an {@link Agent}, which alone changes them, and what they mean for its health. */
final class AgentStatus {
    private static final Logger LOG = LoggerFactory.getLogger(AgentStatus.class);

    final FailureStreak streak = new FailureStreak();
    final PublisherWatch watch;

    @Nullable
    Run run;

    @Nullable
    Integer exitStatus;

    @Nullable
    Ending lastFailure;

    int restarts;

    /** Only a clustered agent has one. */
    @Nullable
    Seat seat;

    /** For showing to people. Nothing is timed by it. */
    private final Clock clock;

    private int halts;
    private Instant since;
    private AgentSpec spec;
    private boolean listed = true;
    private List<String> drift = List.of();
    private AgentState state = AgentState.STOPPED;
    private String reason = "";
    /** The ending that led to this state, if it is part of the reason. */
    private @Nullable Ending because;

    AgentStatus(AgentSpec spec, PublisherWatch watch, Clock clock) {
        this.spec = spec;
        this.watch = watch;
        this.clock = clock;
        since = clock.instant();
    }

    String name() {
        return spec.name();
    }

    AgentSpec spec() {
        return spec;
    }

    AgentState state() {
        return state;
    }

    String reason() {
        return reason;
    }

    @Nullable
    Ending because() {
        return because;
    }

    boolean isListed() {
        return listed;
    }

    boolean isUp() {
        return state == AgentState.STARTING || state == AgentState.RUNNING;
    }

    boolean isBusy() {
        return isUp() || state == AgentState.STOPPING;
    }

    /** An agent whose entry has gone is shown for as long as it has processes. */
    boolean exists() {
        return listed || isBusy();
    }

    /** @throws Fault if this daemon cannot start the agent */
    Invocation invocation() {
        if (!listed) throw Fault.halt(name() + " is no longer in the config.", "Add it again and reload, or stop it.");
        if (spec.invocation() != null) return spec.invocation();
        throw Fault.halt(name() + " is an SQData capture agent, with no program.", "Control it with SQData's tools.");
    }

    String idleReason() {
        return spec.invocation() == null ? "needs sqdaemon" : "not started";
    }

    void list(AgentSpec entry) {
        spec = entry;
        listed = true;
        drift = driftFrom(entry);
    }

    void unlist() {
        listed = false;
        drift = List.of("removed from the config");
    }

    /** How the present run differs from what {@code entry} would start now. */
    List<String> driftFrom(AgentSpec entry) {
        if (run == null) return List.of();
        Invocation invocation = entry.invocation();
        if (invocation == null || !invocation.fingerprint().equals(run.facts().entry())) {
            return List.of("entry changed; restart to apply");
        }
        boolean sameFile =
                invocation.publisherFileFingerprint().equals(run.facts().publisherFile());
        return sameFile ? List.of() : List.of("publisher file changed; restart to apply");
    }

    void countLaunch(boolean automatic) {
        restarts = automatic ? restarts + 1 : 0;
        if (!automatic) streak.reset();
    }

    void began(Run started, String cause) {
        run = started;
        if (listed) drift = started.isAdopted() ? driftFrom(spec) : List.of();
        enter(AgentState.STARTING, cause);
    }

    void enterRunning(Run started) {
        enter(AgentState.RUNNING, reason);
        if (started.isAdopted()) since = Instant.ofEpochMilli(started.facts().launchedEpochMillis());
    }

    void record(Ending ending) {
        exitStatus = ending.status();
        if (!ending.isGood()) lastFailure = ending;
        if (ending.isHalt()) halts++;
    }

    void enter(AgentState next, String why) {
        enter(next, why, null);
    }

    void enter(AgentState next, String why, @Nullable Ending ending) {
        boolean news = next != state || next != AgentState.STOPPED;
        state = next;
        reason = why;
        because = ending;
        since = clock.instant();
        Level level = ending == null || ending.isGood() ? Level.INFO : Level.WARN;
        if (news) LOG.atLevel(level).log("{} is {}: {}", name(), next, fullReason(false));
        if (seat != null) seat.changed();
    }

    void remark(String more) {
        explain(reason.isEmpty() ? more : reason + "; " + more);
    }

    void explain(String why) {
        reason = why;
        LOG.warn("{} is {}: {}", name(), state, fullReason(false));
    }

    /** @param withOutput whether the caller may read what the agent wrote */
    AgentView view(boolean withOutput, boolean withTables, boolean saved) {
        var concerns = new ArrayList<String>();
        Health health = lifeHealth(concerns).orWorse(publisherHealth(concerns));
        if (seat != null) health = health.orWorse(clusterHealth(seat, concerns));
        if (!saved) {
            concerns.add("Its state cannot be saved, and would not survive a restart of the daemon.");
            health = health.orWorse(Health.YELLOW);
        }
        PublisherStatus last = watch.status();
        PublisherStatus live = isUp() ? last : null;
        Inspection measured = watch.inspection();
        Long retained = measured != null ? measured.retainedLogBytes() : null;
        return new AgentView(
                name(),
                spec.type().toString(),
                state,
                fullReason(withOutput),
                health,
                run == null ? null : run.program().map(ProcessId::pid).orElse(null),
                restarts,
                since.truncatedTo(ChronoUnit.SECONDS).toString(),
                exitStatus,
                lastFailure == null ? null : lastFailure.explain(withOutput),
                lastFailure == null || state == AgentState.RUNNING ? null : lastFailure.repair(),
                concerns,
                flags(),
                spec.comment(),
                seat == null ? null : seat.activeHost(),
                live == null ? null : live.activity(),
                live == null ? null : live.version(),
                last == null ? null : last.position(),
                live == null ? null : live.lagBytes(),
                live == null ? null : live.lagMillis(),
                live == null ? retained : live.retainedLogBytes(),
                last == null || !withTables ? List.of() : last.tables());
    }

    Reading reading(boolean saved) {
        AgentView view = view(false, false, saved);
        return new Reading(
                name(),
                view.type(),
                state,
                view.health(),
                restarts,
                state == AgentState.FAILED && lastFailure != null && lastFailure.isHalt(),
                halts,
                newRelease().isPresent(),
                view.retainedLogBytes(),
                isUp() && watch.silence().isEmpty() ? watch.status() : null);
    }

    private List<String> flags() {
        var flags = new ArrayList<>(isBusy() ? drift : List.of());
        newRelease().ifPresent(release -> flags.add("outdated; " + release + " is installed"));
        return flags;
    }

    /** The daemon's release, if the publisher runs another. After a rollback, that is the older of the two. */
    private Optional<String> newRelease() {
        PublisherStatus said = watch.status();
        if (!isUp() || said == null) return Optional.empty();
        if (!said.version().equals(Version.CURRENT)) return Optional.of(Version.CURRENT);
        return Version.releaseBeside(said.home());
    }

    private String fullReason(boolean withOutput) {
        if (because == null) return reason;
        return (reason.isEmpty() ? "" : reason + "; ") + because.explain(withOutput);
    }

    private Health lifeHealth(List<String> concerns) {
        Health health = switch (state) {
            case STOPPED, EXITED, RUNNING, STANDBY -> Health.GREEN;
            case STARTING, STOPPING -> Health.YELLOW;
            case BACKOFF -> streak.failures() > 0 ? Health.YELLOW : Health.GREEN;
            case FAILED -> Health.RED;
        };
        // One crash that a restart has mended is no concern.
        if (streak.failures() < 2 || !(isBusy() || state == AgentState.BACKOFF)) return health;
        Duration failing = streak.failingFor();
        concerns.add("It has failed " + streak.failures() + " times in a row, over " + Text.time(failing) + ".");
        return health.orWorse(afterWaiting(failing));
    }

    private Health publisherHealth(List<String> concerns) {
        Inspection measured = watch.inspection();
        if (measured != null) {
            if (measured.concern() != null) concerns.add(measured.concern());
            return measured.health();
        }
        if (!isUp()) return Health.GREEN;
        Health health = Health.GREEN;
        PublisherStatus said = watch.status();
        if (said != null) {
            concerns.addAll(said.concerns());
            health = said.health();
        }
        Duration silence = watch.silence().orElse(null);
        if (silence == null) return health;
        concerns.add("It has not answered for " + Text.time(silence) + ".");
        return health.orWorse(afterWaiting(silence));
    }

    private Health clusterHealth(Seat place, List<String> concerns) {
        Health health = concerns.addAll(place.concerns()) ? Health.YELLOW : Health.GREEN;
        Duration nowhere = place.timeNowhere().orElse(null);
        if (nowhere == null) return health;
        concerns.add("As far as this host knows, it has run nowhere for " + Text.time(nowhere) + ".");
        return afterWaiting(nowhere);
    }

    private Health afterWaiting(Duration time) {
        return time.compareTo(spec.policy().redAfter()) >= 0 ? Health.RED : Health.YELLOW;
    }
}
