package dev.tailrace.daemon.cluster;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** This host's side of a rebalance: what it offers, and what it was last told. For the member's thread. */
final class Party {
    private record Wishes(boolean drained, List<String> agents, List<String> running) {}

    final TopicPartition board;

    @Nullable
    Placement placement;

    /** Set by each rebalance, even one that changes nothing. */
    boolean hasNews;

    private final String host;
    private volatile Wishes wishes = new Wishes(false, List.of(), List.of());
    private int generation;

    Party(String host, TopicPartition board) {
        this.host = host;
        this.board = board;
    }

    /** For any thread. A drained host offers only what it runs, in case nobody else can take that. */
    void wish(boolean drained, List<String> agents, List<String> running) {
        wishes = new Wishes(drained, drained ? running : agents, running);
    }

    Offer offer() {
        Wishes now = wishes;
        var claims = new HashMap<String, Integer>();
        now.running().forEach(agent -> claims.put(agent, 0));
        if (placement == null) return new Offer(host, now.drained(), now.agents(), claims, Map.of());
        placement.hosts().forEach((agent, its) -> {
            if (its.equals(host)) claims.put(agent, generation);
        });
        return new Offer(host, now.drained(), now.agents(), claims, placement.known());
    }

    void placed(Placement next, int inGeneration) {
        placement = next;
        generation = inGeneration;
        hasNews = true;
    }

    /** Whether the placement rests on an older offer, perhaps an earlier daemon's. */
    boolean needsRebalance() {
        return placement != null
                && !Integer.valueOf(offer().digest()).equals(placement.digests().get(host));
    }
}
