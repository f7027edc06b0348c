package dev.tailrace.mon;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.mon.HostView.Contact;
import dev.tailrace.mon.Screen.Cell;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How several hosts look side by side. One that does not answer is a row among the agents of the rest. */
record Fleet(List<HostView> hosts) {

    /** The single host's table, with a column for the host. */
    List<List<Cell>> table() {
        Iterator<List<Cell>> plain = Views.inventory(agents()).iterator();
        List<Cell> headings = plain.next();
        var rows = new ArrayList<List<Cell>>();
        rows.add(prefixed("HOST", headings));
        for (HostView host : hosts) {
            for (int i = 0; i < host.agents().size(); i++) rows.add(prefixed(host.host(), plain.next()));
            if (!host.agents().isEmpty()) continue;
            List<Cell> cells =
                    headings.stream().map(heading -> hostCell(host, heading)).toList();
            rows.add(prefixed(host.host(), cells));
        }
        return rows;
    }

    /** Each agent's fields after {@code host}. A host that does not answer is an entry with no name. */
    List<Map<String, @Nullable Object>> entries() {
        var entries = new ArrayList<Map<String, @Nullable Object>>();
        for (HostView host : hosts) {
            for (AgentView agent : host.agents()) {
                Map<String, @Nullable Object> entry = entry(host);
                entry.putAll(Wire.fields(agent));
                entries.add(entry);
            }
            if (host.answers()) continue;
            Map<String, @Nullable Object> entry = entry(host);
            entry.put("name", null);
            entry.put("type", null);
            entry.put("state", host.contact());
            entry.put("reason", host.problem());
            entry.put("health", health(host));
            entry.put("pid", null);
            entry.put("restarts", null);
            entries.add(entry);
        }
        return entries;
    }

    Health health() {
        return hosts.stream().map(Fleet::health).reduce(Health.GREEN, Health::orWorse);
    }

    /** What follows the verdict on the one line of {@code status}. */
    String summary() {
        List<HostView> silent = hosts.stream().filter(host -> !host.answers()).toList();
        var text = new StringBuilder(hosts.size() - silent.size() + " of " + hosts.size() + " hosts answer");
        for (HostView host : silent.subList(0, Math.min(Views.MAX_NAMED, silent.size()))) {
            text.append("; //" + host.host() + " is " + host.contact());
        }
        if (silent.size() == hosts.size()) return text.toString();
        var places = new IdentityHashMap<AgentView, String>();
        for (HostView host : hosts) {
            host.agents().forEach(agent -> places.put(agent, "//" + host.host() + "/" + agent.name()));
        }
        return text + "; " + Views.summary(agents(), agent -> Objects.requireNonNull(places.get(agent)));
    }

    /** 0 unless no host at all answers. */
    int exitStatus() {
        if (hosts.stream().anyMatch(HostView::answers)) return 0;
        boolean allRefuse = hosts.stream().allMatch(host -> host.contact() == Contact.REFUSED);
        return allRefuse ? Failure.REFUSED : Failure.UNREACHABLE;
    }

    private List<AgentView> agents() {
        return hosts.stream().flatMap(host -> host.agents().stream()).toList();
    }

    private static Health health(HostView host) {
        return switch (host.contact()) {
            case ANSWERING -> Views.worst(host.agents());
            case CONNECTING -> Health.YELLOW;
            case UNREACHABLE, REFUSED -> Health.RED;
        };
    }

    private static Cell hostCell(HostView host, Cell heading) {
        return switch (heading.text()) {
            case "STATE" -> Cell.of(host.answers() ? "-" : host.contact().name());
            case "HEALTH" -> Cell.of(health(host));
            case "REASON" -> Cell.of(host.answers() ? "no agents" : host.problem());
            default -> new Cell("-", null, heading.alignRight());
        };
    }

    private static Map<String, @Nullable Object> entry(HostView host) {
        var entry = new LinkedHashMap<String, @Nullable Object>();
        entry.put("host", host.host());
        return entry;
    }

    private static List<Cell> prefixed(String first, List<Cell> rest) {
        var row = new ArrayList<>(List.of(Cell.of(first)));
        row.addAll(rest);
        return row;
    }
}
