package dev.tailrace.control.messages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A daemon's answer, or a part of it.
 *
 * @param lines sentences for the caller, or lines of a log
 * @param schemas the text of each {@code .avsc} file by its name
 */
public record Reply(
        Outcome outcome,
        List<String> lines,
        List<AgentView> agents,
        Map<String, String> schemas,
        @Nullable ReloadPlan plan,
        @Nullable Standing standing) {
    public static final int MAX_BYTES = 64 << 20;

    /**
     * What a reload changes.
     *
     * @param flagged running agents that keep their old entry or publisher file until they are restarted
     * @param access changes of keys and rights
     */
    public record ReloadPlan(
            List<String> added,
            List<String> changed,
            List<String> removed,
            List<String> flagged,
            List<String> access,
            List<String> notes) {

        public List<String> describe() {
            var lines = new ArrayList<String>();
            if (!added.isEmpty()) lines.add("Added: " + String.join(", ", added) + ".");
            if (!changed.isEmpty()) lines.add("Changed: " + String.join(", ", changed) + ".");
            if (!removed.isEmpty()) lines.add("Removed: " + String.join(", ", removed) + ".");
            for (String flag : flagged) lines.add("Left running: " + flag + ".");
            for (String change : access) lines.add("Access: " + change + ".");
            if (lines.isEmpty()) lines.add(notes.isEmpty() ? "Nothing has changed." : "No agent or right has changed.");
            for (String note : notes) lines.add("Note: " + note);
            return lines;
        }
    }

    /**
     * Who the daemon takes a caller for.
     *
     * @param agentRights further rights, by agent glob
     */
    public record Standing(
            String name, String key, String right, List<String> groups, Map<String, String> agentRights) {}

    public static Reply of(Outcome outcome, String line) {
        return of(outcome, List.of(line), List.of());
    }

    public static Reply of(Outcome outcome, List<String> lines, List<AgentView> agents) {
        return new Reply(outcome, lines, agents, Map.of(), null, null);
    }

    public static Reply of(ReloadPlan plan) {
        return new Reply(Outcome.DONE, plan.describe(), List.of(), Map.of(), plan, null);
    }

    public static Reply of(Standing standing) {
        return new Reply(Outcome.DONE, List.of(), List.of(), Map.of(), null, standing);
    }
}
