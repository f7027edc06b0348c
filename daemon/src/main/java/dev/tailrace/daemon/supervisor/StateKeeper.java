package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.daemon.process.Launcher;
import dev.tailrace.daemon.process.Run;
import java.io.IOException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a state folder that was moved, replaced or linked anew tell the truth again. For the loop's thread. */
final class StateKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(StateKeeper.class);

    private final StateDirectory store;
    private final Launcher launcher;
    private final AdoptedRuns adopted;
    private String lastTrouble = "";

    StateKeeper(StateDirectory store, Launcher launcher, AdoptedRuns adopted) {
        this.store = store;
        this.launcher = launcher;
        this.adopted = adopted;
    }

    void reclaim(Map<String, Agent> agents) {
        try {
            if (!store.reclaimIfReplaced()) return;
            launcher.installWrapper();
            for (String name : store.recordedRuns()) {
                Agent agent = agents.get(name);
                if (agent == null || agent.status().state() == AgentState.STOPPED) launcher.forgetRun(name);
            }
            for (Agent agent : agents.values()) {
                Run run = agent.status().run;
                if (run != null) run.restoreRecord();
            }
            adopted.watch(store.path());
            LOG.warn("{} was replaced, and now holds the true state again.", store.path());
        } catch (IOException | Fault e) {
            String trouble = e instanceof IOException io ? DurableFile.explain(io) : "" + e.getMessage();
            if (!trouble.equals(lastTrouble)) LOG.error("The state folder cannot be restored: {}", trouble);
            lastTrouble = trouble;
        }
    }
}
