package dev.tailrace.daemon.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final List<String> AGENTS = List.of("p", "q", "r", "s", "t", "u");

    private Placement last = Placement.of(List.of());

    @Test
    void newHostsTakeTheirShareAndOneThatReturnsTakesNothing() {
        assertThat(loads(rebalance("a"))).containsExactly(6, 0, 0);
        assertThat(loads(rebalance("a", "b"))).containsExactly(3, 3, 0);
        Map<String, String> spread = rebalance("a", "b", "c");
        assertThat(loads(spread)).containsExactly(2, 2, 2);

        Map<String, String> withoutB = rebalance("a", "c");
        assertThat(loads(withoutB)).containsExactly(3, 0, 3);
        assertThat(AGENTS.stream().filter(agent -> !spread.get(agent).equals(withoutB.get(agent))))
                .allMatch(agent -> spread.get(agent).equals("b"));
        assertThat(rebalance("a", "b", "c")).isEqualTo(withoutB);
        assertThat(loads(rebalance("a", "b"))).containsExactly(3, 3, 0);
    }

    @Test
    void theLaterClaimWinsOverAThawedOneAndAnAdoptedOne() {
        List<String> one = List.of("p");
        var adopted = new Offer("a", false, one, Map.of("p", 0), Map.of());
        var thawed = new Offer("b", false, one, Map.of("p", 4), Map.of());
        var successor = new Offer("c", false, one, Map.of("p", 5), Map.of());
        var idle = new Offer("0", false, one, Map.of(), Map.of());
        assertThat(Placement.of(List.of(adopted, successor, thawed)).hosts()).containsEntry("p", "c");
        assertThat(Placement.of(List.of(idle, adopted)).hosts()).containsEntry("p", "a");
    }

    @Test
    void anAgentGoesOnlyWhereItIsOfferedAndStaysOnADrainedHostOnlyIfItMust() {
        Placement placement = Placement.of(List.of(
                new Offer("a", true, List.of("p", "q", "r"), Map.of("p", 1, "q", 1, "r", 1), Map.of()),
                new Offer("b", false, List.of("p", "q"), Map.of(), Map.of()),
                new Offer("c", false, List.of("p"), Map.of(), Map.of())));
        assertThat(placement.hosts()).isEqualTo(Map.of("p", "c", "q", "b", "r", "a"));
        assertThat(placement.stranded()).containsExactly("r");
        assertThat(placement.sole()).containsExactly("q");
    }

    /** A host that was not in the last round has forgotten everything. */
    private Map<String, String> rebalance(String... hosts) {
        var offers = new ArrayList<Offer>();
        for (String host : hosts) {
            var claims = new HashMap<String, Integer>();
            last.hosts().forEach((agent, its) -> {
                if (its.equals(host)) claims.put(agent, 1);
            });
            offers.add(
                    new Offer(host, false, AGENTS, claims, last.digests().containsKey(host) ? last.known() : Map.of()));
        }
        last = Placement.of(offers);
        return last.hosts();
    }

    private static Stream<Integer> loads(Map<String, String> hosts) {
        return Stream.of("a", "b", "c").map(host -> Collections.frequency(hosts.values(), host));
    }
}
