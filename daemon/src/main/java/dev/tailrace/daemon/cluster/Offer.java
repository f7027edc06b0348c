package dev.tailrace.daemon.cluster;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a daemon says when it joins a rebalance.
 *
 * @param agents those that it could run
 * @param claims those that it has, each with the group's generation in which it was last told so; 0 for a run that it
 *     adopted
 * @param known as in the last {@link Placement} that it saw
 */
public record Offer(
        String host, boolean drained, List<String> agents, Map<String, Integer> claims, Map<String, Integer> known) {

    boolean takes(String agent) {
        return !drained && agents.contains(agent);
    }

    /** Changes with what calls for a rebalance. */
    int digest() {
        return Objects.hash(drained, agents);
    }
}
