package dev.tailrace.daemon.cluster;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as this host last saw it.
 *
 * @param placement none until it has joined, and read the goals
 * @param confirmedNanos when that placement was last known to be in force; at first, when the joining began
 * @param trouble why Kafka's client last failed, until the next confirmation
 */
public record ClusterView(
        String host,
        Duration timeout,
        @Nullable Placement placement,
        Map<String, Goal> goals,
        Map<String, Report> reports,
        long confirmedNanos,
        @Nullable String trouble) {

    public @Nullable String hostOf(String agent) {
        return placement == null ? null : placement.hosts().get(agent);
    }

    public boolean isHere(String agent) {
        return host.equals(hostOf(agent));
    }

    /** The report of the host that has the agent now. */
    public @Nullable Report reportOn(String agent) {
        Report report = reports.get(agent);
        return report != null && report.host().equals(hostOf(agent)) ? report : null;
    }

    /** How much longer the placement can be relied on: half of the time that Kafka waits for a silent host. */
    public Duration certainty() {
        return timeout.dividedBy(2).minus(silence());
    }

    public boolean isCertain() {
        return placement != null && !certainty().isNegative();
    }

    /** Whether the others may have given this host up. */
    public boolean isCutOff() {
        return silence().compareTo(timeout) > 0;
    }

    public Duration silence() {
        return Duration.ofNanos(System.nanoTime() - confirmedNanos);
    }
}
