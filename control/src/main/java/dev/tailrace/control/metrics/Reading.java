package dev.tailrace.control.metrics;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentState;
import org.jspecify.annotations.Nullable;

/**
 * One agent at the moment of a scrape.
 *
 * @param halted whether it ended with status 78 and still waits for a person
 * @param halts how often it has done so since the daemon began
 * @param publisher absent unless it is a publisher that is up and answers, as old figures would pass for new
 */
public record Reading(
        String name,
        String type,
        AgentState state,
        Health health,
        int restarts,
        boolean halted,
        int halts,
        boolean outdated,
        @Nullable Long retainedLogBytes,
        @Nullable PublisherStatus publisher) {

    /** A publisher's view of itself. A halt ends its process, so it never reports one. */
    public static Reading of(PublisherStatus status) {
        return new Reading(
                status.name(),
                "publisher",
                status.started() ? AgentState.RUNNING : AgentState.STARTING,
                status.started() ? status.health() : status.health().orWorse(Health.YELLOW),
                0,
                false,
                0,
                false,
                status.retainedLogBytes(),
                status);
    }
}
