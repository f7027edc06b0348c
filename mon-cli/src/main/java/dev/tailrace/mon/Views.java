package dev.tailrace.mon;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.text.Text;
import dev.tailrace.mon.Screen.Cell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How agents look to a person. */
final class Views {
    private static final int MAX_REASON_CHARS = 160;
    static final int MAX_NAMED = 3;

    private Views() {}

    static List<List<Cell>> inventory(List<AgentView> agents) {
        var rows = new ArrayList<List<Cell>>();
        rows.add(List.of(
                Cell.of("NAME"),
                Cell.of("TYPE"),
                Cell.of("STATE"),
                Cell.of("HEALTH"),
                Cell.right("PID"),
                Cell.right("RESTARTS"),
                Cell.of("VERSION"),
                Cell.of("REASON")));
        for (AgentView agent : agents) {
            var reason = new StringBuilder(gist(agent));
            for (String flag : agent.flags()) reason.append(" [").append(flag).append(']');
            rows.add(List.of(
                    Cell.of(agent.name()),
                    Cell.of(agent.type()),
                    Cell.of(agent.state().name()),
                    Cell.of(agent.health()),
                    Cell.right(agent.pid() == null ? "-" : agent.pid().toString()),
                    Cell.right(Integer.toString(agent.restarts())),
                    Cell.of(agent.version() == null ? "-" : agent.version()),
                    Cell.of(reason.toString())));
        }
        return rows;
    }

    static Health worst(List<AgentView> agents) {
        Health worst = Health.GREEN;
        for (AgentView agent : agents) worst = worst.orWorse(agent.health());
        return worst;
    }

    /** What follows the verdict on the one line of {@code status}. */
    static String summary(List<AgentView> agents) {
        return summary(agents, AgentView::name);
    }

    static String summary(List<AgentView> agents, Function<AgentView, String> naming) {
        if (agents.isEmpty()) return "no agents";
        Map<AgentState, Integer> counts = new EnumMap<>(AgentState.class);
        agents.forEach(agent -> counts.merge(agent.state(), 1, Integer::sum));
        var text = new StringBuilder(counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ")));
        List<AgentView> unwell = agents.stream()
                .filter(agent -> agent.health() != Health.GREEN)
                .sorted(Comparator.comparing(AgentView::health).reversed())
                .toList();
        for (AgentView agent : unwell.subList(0, Math.min(MAX_NAMED, unwell.size()))) {
            text.append("; " + naming.apply(agent) + " is " + agent.state() + " (" + gist(agent) + ")");
        }
        if (unwell.size() > MAX_NAMED) text.append("; " + (unwell.size() - MAX_NAMED) + " more need attention");
        return text.toString();
    }

    static List<List<Cell>> facts(AgentView agent) {
        var rows = new ArrayList<List<Cell>>();
        fact(rows, "Agent", agent.name() + " (" + agent.type() + ")");
        fact(rows, "Active host", agent.activeHost());
        fact(rows, "Comment", agent.comment());
        fact(rows, "State", agent.state() + " since " + agent.since());
        fact(rows, "Reason", agent.reason());
        fact(rows, "Repair", agent.repair());
        rows.add(List.of(Cell.of("Health"), Cell.of(agent.health())));
        agent.concerns().forEach(concern -> fact(rows, "Concern", concern));
        agent.flags().forEach(flag -> fact(rows, "Flag", flag));
        fact(rows, "Pid", agent.pid());
        fact(rows, "Restarts", agent.restarts());
        fact(rows, "Last exit status", agent.exitStatus());
        if (agent.lastError() != null && !agent.reason().endsWith(agent.lastError())) {
            fact(rows, "Last error", agent.lastError());
        }
        fact(rows, "Version", agent.version());
        fact(rows, "Activity", agent.activity());
        fact(rows, "Position", agent.position());
        if (agent.lagBytes() != null && agent.lagMillis() != null) {
            fact(rows, "Lag", Text.size(agent.lagBytes()) + ", " + Text.time(Duration.ofMillis(agent.lagMillis())));
        }
        if (agent.retainedLogBytes() != null) fact(rows, "Retained log", Text.size(agent.retainedLogBytes()));
        for (PublisherStatus.Table table : agent.tables()) {
            if (table.load() != null) fact(rows, "Loading", progress(table.name(), table.load()));
            if (table.schemaChange() != null) fact(rows, "Schema change", table.name() + ": " + table.schemaChange());
        }
        return rows;
    }

    static List<List<Cell>> tables(List<PublisherStatus.Table> tables, boolean details) {
        var rows = new ArrayList<List<Cell>>();
        rows.add(row("TABLE", "TOPIC", List.of("INSERTS", "UPDATES", "DELETES", "SNAPSHOT", "TRUNCATES", "BYTES")));
        for (PublisherStatus.Table table : tables) {
            List<String> numbers = List.of(
                    count(table.inserts()),
                    count(table.updates()),
                    count(table.deletes()),
                    count(table.snapshotRows()),
                    count(table.truncates()),
                    Text.size(table.bytes()));
            rows.add(row(table.name(), table.topic(), numbers));
        }
        return details ? rows : rows.stream().map(row -> row.subList(0, 6)).toList();
    }

    static String progress(String table, PublisherStatus.Load load) {
        var text = new StringBuilder(table + ": " + load.kind() + ", " + load.step() + ", " + count(load.rows()));
        Long total = load.estimatedRows();
        if (total == null || total <= load.rows()) text.append(" rows");
        else text.append(" of about " + count(total) + " rows (" + 100 * load.rows() / total + "%)");
        if (load.secondsLeft() != null) {
            text.append(", " + Text.time(Duration.ofSeconds(Math.max(1, load.secondsLeft()))) + " left");
        }
        return text.toString();
    }

    /** The one phrase that matters most. */
    private static String gist(AgentView agent) {
        String gist = agent.activity() == null ? agent.reason() : agent.activity();
        if (!agent.concerns().isEmpty()) gist = gist + "; " + agent.concerns().get(0);
        return gist.length() > MAX_REASON_CHARS ? gist.substring(0, MAX_REASON_CHARS) + "..." : gist;
    }

    private static List<Cell> row(String name, String topic, List<String> numbers) {
        var cells = new ArrayList<>(List.of(Cell.of(name), Cell.of(topic)));
        numbers.forEach(number -> cells.add(Cell.right(number)));
        return cells;
    }

    /** A repair may hold lines of SQL, which keep their shape. */
    private static void fact(List<List<Cell>> rows, String label, @Nullable Object value) {
        if (value == null) return;
        List<String> lines = value.toString().lines().toList();
        for (int i = 0; i < lines.size(); i++) rows.add(List.of(Cell.of(i == 0 ? label : ""), Cell.of(lines.get(i))));
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
