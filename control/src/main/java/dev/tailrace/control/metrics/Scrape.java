package dev.tailrace.control.metrics;

import dev.tailrace.control.Health;
import dev.tailrace.control.Version;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentState;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns readings into metrics. Nothing is counted for their sake: they are what {@code display} shows too. */
final class Scrape {
    /** In lower case, each is its name after {@code tailrace_}. */
    private enum Metric {
        BUILD_INFO("The version of the program that serves these metrics."),
        AGENT_INFO("An agent's type, and the version that a publisher runs."),
        AGENT_STATE("1 for the state that the agent is in."),
        AGENT_HEALTH("1 for the health that the agent has."),
        AGENT_HALTED("1 while the agent waits for a person after exit status 78."),
        AGENT_OUTDATED("1 while the agent runs another release than its daemon."),
        AGENT_RESTARTS_TOTAL("Automatic starts since a person or auto_start last started the agent."),
        AGENT_HALTS_TOTAL("Halts since the daemon began."),
        LAG_SECONDS("How long the oldest unpublished change has waited."),
        LAG_BYTES("The source's log that is not yet published."),
        RETAINED_LOG_BYTES("The log that the source keeps for the publisher, also while that is down."),
        COMMITS_TOTAL("Commits to the target."),
        COMMIT_SECONDS_TOTAL("The time that commits to the target took."),
        ROWS_TOTAL("Changes and snapshot rows that are committed to the target."),
        MESSAGE_BYTES_TOTAL("Bytes of committed keys and values, before compression."),
        LOAD_ROWS("Rows that an unfinished snapshot, refresh or repair has read."),
        LOAD_ESTIMATED_ROWS("Rows that it is expected to read.");

        private final String help;

        Metric(String help) {
            this.help = help;
        }
    }

    private final Map<Metric, Map<Labels, Double>> samples = new EnumMap<>(Metric.class);

    private Scrape() {}

    static MetricSnapshots of(List<Reading> agents) {
        var scrape = new Scrape();
        scrape.add(Metric.BUILD_INFO, Labels.of("version", Version.CURRENT), 1);
        agents.forEach(scrape::addAgent);
        return new MetricSnapshots(scrape.samples.entrySet().stream()
                .map(metric -> snapshot(metric.getKey(), metric.getValue()))
                .toList());
    }

    private void addAgent(Reading reading) {
        Labels agent = Labels.of("agent", reading.name());
        PublisherStatus publisher = reading.publisher();
        String version = publisher == null ? "" : publisher.version();
        add(Metric.AGENT_INFO, agent.add("type", reading.type()).add("version", version), 1);
        for (AgentState state : AgentState.values()) {
            add(Metric.AGENT_STATE, agent.add("state", state.name()), state == reading.state() ? 1 : 0);
        }
        for (Health health : Health.values()) {
            add(Metric.AGENT_HEALTH, agent.add("health", health.name()), health == reading.health() ? 1 : 0);
        }
        add(Metric.AGENT_HALTED, agent, reading.halted() ? 1 : 0);
        add(Metric.AGENT_OUTDATED, agent, reading.outdated() ? 1 : 0);
        add(Metric.AGENT_RESTARTS_TOTAL, agent, reading.restarts());
        add(Metric.AGENT_HALTS_TOTAL, agent, reading.halts());
        add(Metric.RETAINED_LOG_BYTES, agent, reading.retainedLogBytes());
        if (publisher == null || !publisher.started()) return;
        add(Metric.LAG_SECONDS, agent, publisher.lagMillis() / 1000.0);
        add(Metric.LAG_BYTES, agent, publisher.lagBytes());
        add(Metric.COMMITS_TOTAL, agent, publisher.commits());
        add(Metric.COMMIT_SECONDS_TOTAL, agent, publisher.commitMillis() / 1000.0);
        publisher.tables().forEach(table -> addTable(agent.add("table", table.name()), table));
    }

    private void addTable(Labels labels, PublisherStatus.Table table) {
        add(Metric.ROWS_TOTAL, labels.add("operation", "insert"), table.inserts());
        add(Metric.ROWS_TOTAL, labels.add("operation", "update"), table.updates());
        add(Metric.ROWS_TOTAL, labels.add("operation", "delete"), table.deletes());
        add(Metric.ROWS_TOTAL, labels.add("operation", "truncate"), table.truncates());
        add(Metric.ROWS_TOTAL, labels.add("operation", "snapshot"), table.snapshotRows());
        add(Metric.MESSAGE_BYTES_TOTAL, labels, table.bytes());
        if (table.load() == null) return;
        add(Metric.LOAD_ROWS, labels, table.load().rows());
        add(Metric.LOAD_ESTIMATED_ROWS, labels, table.load().estimatedRows());
    }

    /** Sums, because the tables {@code "a.b".c} and {@code a."b.c"} print alike, and a repeat would fail the scrape. */
    private void add(Metric metric, Labels labels, @Nullable Number value) {
        if (value == null) return;
        samples.computeIfAbsent(metric, absent -> new HashMap<>()).merge(labels, value.doubleValue(), Double::sum);
    }

    private static MetricSnapshot snapshot(Metric metric, Map<Labels, Double> values) {
        String name = "tailrace_" + metric.name().toLowerCase(Locale.ROOT);
        if (name.endsWith("_total")) {
            var counter =
                    CounterSnapshot.builder().name(name.replace("_total", "")).help(metric.help);
            values.forEach((labels, value) -> counter.dataPoint(new CounterDataPointSnapshot(value, labels, null, 0)));
            return counter.build();
        }
        var gauge = GaugeSnapshot.builder().name(name).help(metric.help);
        values.forEach((labels, value) -> gauge.dataPoint(new GaugeDataPointSnapshot(value, labels, null)));
        return gauge.build();
    }
}
