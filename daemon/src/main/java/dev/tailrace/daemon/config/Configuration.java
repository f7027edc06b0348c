package dev.tailrace.daemon.config;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Section;
import dev.tailrace.daemon.access.Access;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A daemon's three files, read and validated as one. */
public record Configuration(
        DaemonSettings settings, @Nullable ClusterSettings cluster, List<AgentSpec> agents, Access access) {
    private static final String OWN_FILE = "agents.cfg";
    private static final String SQDATA_FILE = "cfg/sqdagents.cfg";

    public static Configuration read(Path directory) {
        ConfigFile file = ConfigFile.read(agentsFile(directory));
        DaemonSettings settings = DaemonSettings.from(file.global(), directory);
        var agents = new ArrayList<AgentSpec>();
        ClusterSettings cluster = ClusterSettings.from(file.global()).orElse(null);
        for (Section section : file.sections()) {
            AgentSpec agent = AgentSpec.from(section, settings);
            if (agent.clustered()) ClusterSettings.checkClustered(section, agent, cluster != null);
            agents.add(agent);
        }
        return new Configuration(
                settings, cluster, List.copyOf(agents), Access.read(settings.authorizedKeys(), settings.acl()));
    }

    /** The global keys alone, so that a mistake in an agent's entry does not stand in the way of a revocation. */
    public static DaemonSettings readSettings(Path directory) {
        return DaemonSettings.from(ConfigFile.read(agentsFile(directory)).global(), directory);
    }

    public static boolean existsIn(Path directory) {
        return Files.exists(directory.resolve(OWN_FILE)) || Files.exists(directory.resolve(SQDATA_FILE));
    }

    public static Path agentsFile(Path directory) {
        if (!existsIn(directory)) {
            throw Fault.halt(
                    directory + " holds neither " + OWN_FILE + " nor " + SQDATA_FILE + ".",
                    "Correct -d, or run: tailraced init " + directory);
        }
        Path own = directory.resolve(OWN_FILE);
        return Files.exists(own) ? own : directory.resolve(SQDATA_FILE);
    }

    /** What is allowed but may surprise, above all someone who comes from sqdaemon. */
    public List<String> notes() {
        var notes = new ArrayList<String>();
        List<String> captures = agents.stream()
                .filter(agent -> agent.invocation() == null)
                .map(AgentSpec::name)
                .toList();
        if (!captures.isEmpty()) {
            notes.add("Capture agents with cab=, and engines' connections to them, still need sqdaemon on a port of"
                    + " its own: " + some(captures) + ".");
        }
        List<String> engines = agents.stream()
                .filter(agent -> agent.type() == AgentSpec.Type.ENGINE)
                .filter(agent -> agent.policy().restart() != AgentSpec.Restart.NEVER)
                .map(AgentSpec::name)
                .toList();
        if (!engines.isEmpty()) {
            notes.add("Engines restart by themselves after a failure, unless they say restart=never: " + some(engines)
                    + ".");
        }
        if (DaemonSettings.LISTEN
                .defaultValue()
                .orElseThrow()
                .equals(settings.fixed().listen())) {
            notes.add("Only this host can connect. Remote access needs listen=, such as listen=0.0.0.0.");
        }
        notes.addAll(access.notes());
        return notes;
    }

    /** The agents that could not be started as things stand. */
    public List<String> unlaunchable() {
        var problems = new ArrayList<String>();
        for (AgentSpec agent : agents) {
            try {
                if (agent.invocation() != null) agent.invocation().findProgram();
            } catch (Fault fault) {
                problems.add("[" + agent.name() + "] will fail to start. " + fault.getMessage());
            }
        }
        return problems;
    }

    private static String some(List<String> names) {
        int shown = Math.min(names.size(), 10);
        String rest = names.size() > shown ? " and " + (names.size() - shown) + " more" : "";
        return String.join(", ", names.subList(0, shown)) + rest;
    }
}
