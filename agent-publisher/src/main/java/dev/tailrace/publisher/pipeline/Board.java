package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Health;
import dev.tailrace.control.Version;
import dev.tailrace.control.link.Inspection;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.LogUsage;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.snapshot.Loads;
import dev.tailrace.publisher.state.SkippedChange;
import dev.tailrace.publisher.state.State;
import dev.tailrace.publisher.state.TableRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the publisher knows of its own condition. The stream's thread and the monitor write it; the agent link reads it. */
final class Board {
    private final PublisherConfig config;
    private final Watchdog watchdog = new Watchdog();
    private final Lag lag = new Lag();
    private final Map<TableName, Tally> totals = new HashMap<>();
    private List<TableRecord> tables = List.of();
    private Function<TableName, PublisherStatus.@Nullable Load> loads = table -> null;
    private Map<TableName, PublisherStatus.Load> committedLoads = Map.of();
    private List<String> standingConcerns = List.of();
    private List<String> findings = List.of();
    private @Nullable Inspection log;
    private @Nullable Position checkpoint;
    private @Nullable String trouble;
    private boolean troubleIsTarget;
    private boolean started;
    private long commits;
    private long commitNanos;
    private long progressNanos = System.nanoTime();
    private volatile @Nullable Position published;

    /** When the oldest change in hand was committed at the source; 0 if there is none. */
    private volatile long heldMicros;

    Board(PublisherConfig config) {
        this.config = config;
    }

    /** What keeps health yellow until a person has seen to it. */
    static List<String> standingConcerns(State state) {
        Stream<String> drifts = state.tables().stream()
                .filter(table -> table.drift() != null)
                .map(table -> "In " + table.name() + " " + table.drift()
                        + ", which the log does not tell: the topic may differ until a refresh.");
        return Stream.concat(state.skipped().stream().map(SkippedChange::toString), drifts)
                .toList();
    }

    Watchdog watchdog() {
        return watchdog;
    }

    synchronized boolean hasStarted() {
        return started;
    }

    boolean hasReached(@Nullable Position goal) {
        Position position = published;
        return goal != null && position != null && position.covers(goal);
    }

    synchronized void connected(Position position) {
        started = true;
        trouble = null;
        checkpoint = position;
        published = position;
    }

    synchronized void disconnected(String problem, boolean target) {
        if (trouble == null) progressNanos = Math.max(progressNanos, System.nanoTime() - lagNanos(System.nanoTime()));
        trouble = problem;
        troubleIsTarget = target;
    }

    /** Shows committed state only, so that a load never looks done before its last rows can be read. */
    synchronized void show(State state, Loads current) {
        tables = state.tables().stream()
                .filter(table -> table.captured() != null || totals.containsKey(table.name()))
                .toList();
        standingConcerns = standingConcerns(state);
        loads = current::status;
        committedLoads = new HashMap<>();
        for (TableRecord table : tables) {
            PublisherStatus.Load load = current.status(table.name());
            if (load != null) committedLoads.put(table.name(), load);
        }
    }

    void holds(long commitMicros) {
        heldMicros = commitMicros;
    }

    /** Everything before the position is in the target, though the checkpoint may not say so yet. */
    void reached(Position position) {
        published = position;
        heldMicros = 0;
    }

    synchronized void committed(Position position, Map<TableName, Tally> batch, long nanos) {
        batch.forEach((table, counts) ->
                totals.computeIfAbsent(table, name -> new Tally()).drain(counts));
        checkpoint = position;
        published = position;
        heldMicros = 0;
        watchdog.committed();
        commits++;
        commitNanos += nanos;
        progressNanos = System.nanoTime();
    }

    synchronized void measured(LogUsage usage) {
        long now = System.nanoTime();
        lag.sample(now, usage.end());
        log = config.thresholds().judge(usage);
        if (lagNanos(now) == 0 && trouble == null && heldMicros == 0) progressNanos = now;
    }

    /** Returns the concerns that are new. */
    synchronized List<String> surveyed(Survey survey) {
        List<String> earlier = findings;
        findings = survey.findings().stream()
                .filter(finding -> finding.severity() != Finding.Severity.ADVICE)
                .map(Finding::toString)
                .toList();
        return findings.stream().filter(finding -> !earlier.contains(finding)).toList();
    }

    synchronized PublisherStatus status() {
        long now = System.nanoTime();
        long held = heldMicros;
        long lagMillis = Math.max(lagNanos(now) / 1_000_000, held == 0 ? 0 : System.currentTimeMillis() - held / 1000);
        boolean blocked = watchdog.isBlocked() || (trouble != null && troubleIsTarget);
        var concerns = new ArrayList<String>();
        Health health = Health.GREEN;
        long stalledSeconds = TimeUnit.NANOSECONDS.toSeconds(now - progressNanos);
        if ((lagMillis > 0 || trouble != null)
                && now - progressNanos > config.thresholds().stallRed().toNanos()) {
            health = Health.RED;
            concerns.add("No progress for " + stalledSeconds + " s.");
        }
        if (trouble != null) concerns.add(trouble);
        else if (blocked) concerns.add(config.target().label() + " is not taking messages.");
        if (lagMillis > config.thresholds().lagYellow().toMillis())
            concerns.add(lagMillis / 1000 + " s behind the source.");
        if (log != null && log.concern() != null) {
            health = health.orWorse(log.health());
            concerns.add(log.concern());
        }
        concerns.addAll(standingConcerns);
        concerns.addAll(findings);
        Position position = published;
        return new PublisherStatus(
                config.name(),
                Version.CURRENT,
                Version.HOME,
                started,
                activity(blocked, lagMillis),
                concerns.isEmpty() ? health : health.orWorse(Health.YELLOW),
                concerns,
                checkpoint == null ? null : checkpoint.toString(),
                position == null ? 0 : lag.bytes(position),
                lagMillis,
                log == null ? null : log.retainedLogBytes(),
                commits,
                commitNanos / 1_000_000,
                tables.stream().map(this::status).toList());
    }

    private String activity(boolean blocked, long lagMillis) {
        if (blocked) return PublisherStatus.BLOCKED_ON + config.target().label();
        if (!started) return "starting";
        if (trouble != null) return "reconnecting";
        if (checkpoint != null && checkpoint.isLoading()) return "loading";
        if (!committedLoads.isEmpty()) return "loading " + Text.count(committedLoads.size(), "table");
        return lagMillis > 2000 ? "catching up" : "caught up";
    }

    private PublisherStatus.Table status(TableRecord table) {
        Tally total = totals.getOrDefault(table.name(), new Tally());
        PublisherStatus.Load load = loads.apply(table.name());
        return new PublisherStatus.Table(
                table.name().toString(),
                table.topic(),
                total.of(Operation.INSERT),
                total.of(Operation.UPDATE),
                total.of(Operation.DELETE),
                total.of(Operation.TRUNCATE),
                total.of(Operation.READ),
                total.bytes(),
                load != null ? load : committedLoads.get(table.name()),
                table.schemaChange());
    }

    private long lagNanos(long nowNanos) {
        Position position = published;
        return position == null ? 0 : lag.nanos(position, nowNanos);
    }
}
