package dev.tailrace.daemon.cluster;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Which host has which agent. The member that Kafka names as leader works it out, and every member gets all of it.
 *
 * @param hosts by agent; one that no host can take is left out
 * @param sole the agents that no other host could take
 * @param stranded the agents that stay on a drained host, as no other can take them
 * @param digests of the offer of each member
 * @param known every host that a living member has seen, with the most agents that it has offered
 */
public record Placement(
        Map<String, String> hosts,
        List<String> sole,
        List<String> stranded,
        Map<String, Integer> digests,
        Map<String, Integer> known) {

    /** Whether a host other than its own could take the agent. */
    public boolean hasSpareHostFor(String agent) {
        return !sole.contains(agent) && !stranded.contains(agent);
    }

    /**
     * An agent stays where it is, and one that has lost its host goes to the host with the fewest. A host takes agents
     * from others only when it, or some of what it offers, is new: never because it has come back.
     */
    static Placement of(List<Offer> unordered) {
        List<Offer> offers =
                unordered.stream().sorted(Comparator.comparing(Offer::host)).toList();
        var known = new TreeMap<String, Integer>();
        var takers = new TreeMap<String, List<Offer>>();
        for (Offer offer : offers) {
            offer.known().forEach((host, count) -> known.merge(host, count, Math::max));
            for (String agent : offer.agents()) {
                takers.computeIfAbsent(
                        agent,
                        absent -> offers.stream()
                                .filter(each -> each.takes(agent))
                                .toList());
            }
        }
        takers.values().removeIf(List::isEmpty);

        var hosts = new TreeMap<String, String>();
        takers.forEach((agent, able) -> able.stream()
                .filter(offer -> offer.claims().containsKey(agent))
                .max(comparingInt(offer -> offer.claims().getOrDefault(agent, 0)))
                .ifPresent(offer -> hosts.put(agent, offer.host())));
        Comparator<Offer> byLoad = comparingInt(offer -> load(hosts, offer.host()));
        takers.entrySet().stream()
                .sorted(comparingInt(each -> each.getValue().size()))
                .forEach(each -> hosts.putIfAbsent(
                        each.getKey(), Collections.min(each.getValue(), byLoad).host()));
        List<Offer> newcomers = offers.stream()
                .filter(offer -> offer.agents().size() > known.getOrDefault(offer.host(), 0))
                .toList();
        boolean moved = true;
        while (moved) moved = newcomers.stream().sorted(byLoad).anyMatch(offer -> takeOne(hosts, offer));

        var stranded = new ArrayList<String>();
        for (Offer offer : offers) {
            for (String agent : offer.agents()) {
                if (hosts.putIfAbsent(agent, offer.host()) == null) stranded.add(agent);
            }
        }

        var digests = new TreeMap<String, Integer>();
        for (Offer offer : offers) {
            digests.put(offer.host(), offer.digest());
            known.merge(offer.host(), offer.agents().size(), Math::max);
        }
        takers.values().removeIf(able -> able.size() > 1);
        return new Placement(hosts, List.copyOf(takers.keySet()), stranded, digests, known);
    }

    /** Moves an agent from the fullest host, if that makes the two more even. */
    private static boolean takeOne(Map<String, String> hosts, Offer taker) {
        var loads = new TreeMap<String, Integer>();
        hosts.values().forEach(host -> loads.merge(host, 1, Integer::sum));
        String best = null;
        int fullest = loads.getOrDefault(taker.host(), 0) + 1;
        for (Map.Entry<String, String> placed : hosts.entrySet()) {
            int load = loads.getOrDefault(placed.getValue(), 0);
            if (load <= fullest || !taker.takes(placed.getKey())) continue;
            best = placed.getKey();
            fullest = load;
        }
        if (best != null) hosts.put(best, taker.host());
        return best != null;
    }

    private static int load(Map<String, String> hosts, String host) {
        return Collections.frequency(hosts.values(), host);
    }
}
