package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.messages.Reply.ReloadPlan;
import dev.tailrace.daemon.config.AgentSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Tells how a file's entries differ from the agents that there are. */
final class ReloadPlanner {
    private ReloadPlanner() {}

    static ReloadPlan plan(List<AgentStatus> existing, List<AgentSpec> entries) {
        var before = new LinkedHashMap<String, AgentStatus>();
        existing.forEach(status -> before.put(status.name(), status));
        var added = new ArrayList<String>();
        var changed = new ArrayList<String>();
        var flagged = new ArrayList<String>();
        for (AgentSpec entry : entries) {
            AgentStatus status = before.remove(entry.name());
            if (status == null || !status.isListed()) added.add(entry.name());
            else if (!status.spec().equals(entry)) changed.add(entry.name());
            if (status != null) status.driftFrom(entry).forEach(drift -> flagged.add(entry.name() + ": " + drift));
        }
        var removed = new ArrayList<String>();
        for (AgentStatus status : before.values()) {
            if (status.isListed()) removed.add(status.name());
            if (status.isBusy()) flagged.add(status.name() + ": removed, and runs until someone stops it");
        }
        return new ReloadPlan(added, changed, removed, flagged, List.of(), List.of());
    }
}
