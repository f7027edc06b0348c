package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Reply.ReloadPlan;
import dev.tailrace.control.metrics.Reading;
import dev.tailrace.daemon.config.AgentSpec;
import dev.tailrace.daemon.config.ClusterSettings;
import dev.tailrace.daemon.process.Launcher;
import dev.tailrace.daemon.process.Sweeper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All of a daemon's agents. Any thread may call it; each call runs on the loop, and none waits there for an agent. */
public final class Supervisor implements AutoCloseable {
    private static final Duration HOUSEKEEPING = Duration.ofSeconds(1);

    private final Loop loop = new Loop();
    private final Loop.Timer housekeeping = loop.newTimer();
    private final Sweeper sweeper;
    private final PublisherWatch.Probes probes = new PublisherWatch.Probes();
    private final AdoptedRuns adopted = new AdoptedRuns(loop);
    private final StateDirectory store;
    private final Launcher launcher;
    private final StateKeeper keeper;
    private final Runner runner;
    private final Clock clock;
    private Map<String, Agent> agents = new LinkedHashMap<>();
    private volatile @Nullable Seats seats;
    private boolean closing;

    public Supervisor(StateDirectory store, Clock clock) throws IOException {
        this(store, clock, new Sweeper());
    }

    Supervisor(StateDirectory store, Clock clock, Sweeper sweeper) throws IOException {
        this.sweeper = sweeper;
        this.store = store;
        this.clock = clock;
        launcher = new Launcher(store.path());
        keeper = new StateKeeper(store, launcher, adopted);
        runner = new Runner(loop, launcher, sweeper, clock);
    }

    /** Adopts what lives and starts what should. It returns at once, and later calls see its outcome. */
    public void begin(List<AgentSpec> entries, @Nullable ClusterSettings cluster) throws IOException {
        Set<String> recorded = store.recordedRuns();
        loop.execute(() -> {
            if (cluster != null) seats = new Seats(cluster, loop, store);
            Set<String> living = Launcher.livingMarkers();
            for (AgentSpec entry : entries) {
                Launcher.Trace trace = recorded.remove(entry.name())
                        ? launcher.trace(entry.name()).orElse(null)
                        : null;
                Agent agent = newAgent(entry);
                agents.put(entry.name(), agent);
                agent.recover(trace, living.contains(launcher.marker(entry.name())));
                if (trace != null && trace.run() != null) adopted.add(agent);
            }
            recorded.forEach(this::adoptUnlisted);
            adopted.watch(store.path());
            keepHouse();
        });
    }

    public List<String> names() {
        return loop.call(() -> existing().stream().map(AgentStatus::name).toList());
    }

    public AgentSpec spec(String name) {
        return loop.call(() -> agent(name).status().spec());
    }

    /** An agent that has gone meanwhile is left out. */
    public List<AgentView> views(Collection<String> names, Predicate<String> mayRead, boolean withTables) {
        return loop.call(() -> names.stream()
                .filter(agents::containsKey)
                .map(name -> agent(name).status().view(mayRead.test(name), withTables, store.isSaved(name)))
                .toList());
    }

    public List<Reading> readings() {
        return loop.call(() -> existing().stream()
                .map(status -> status.reading(store.isSaved(status.name())))
                .toList());
    }

    /** Has a running publisher say how it is now, rather than up to a second ago. */
    public CompletableFuture<?> poll(String name) {
        return loop.call(() -> agent(name).status().watch.poll());
    }

    /** The socket of a publisher that is up; for any other agent, a {@link Fault}. */
    public Path linkOf(String name) {
        return loop.call(() -> {
            AgentStatus status = agent(name).status();
            Path link = status.run == null ? null : status.run.link();
            if (link != null && status.isUp()) return link;
            if (!status.spec().isPublisher()) throw notAPublisher(name);
            String repair = status.state() == AgentState.STANDBY
                    ? "It is " + status.reason() + ". Give this command to the active host."
                    : "Start it first: tailmon start " + name;
            throw Fault.halt(name + " is " + status.state() + ".", repair);
        });
    }

    /** Throws a {@link Fault} unless a start with {@code --restart} or {@code --skip} is possible. */
    public void checkOverride(String name) {
        loop.call(() -> {
            agent(name).checkOverride();
            return true;
        });
    }

    public static Fault notAPublisher(String name) {
        return Fault.halt(name + " is not a Tailrace publisher.", "Name an agent that runs tailpub.");
    }

    public Inspector inspector() {
        return probes.inspector();
    }

    public Attempt start(String name, String by, List<String> arguments) {
        return loop.call(() -> startable(name).orderStart("started by " + by, arguments));
    }

    public Attempt restart(String name, String by) {
        return loop.call(() -> startable(name).orderRestart("restarted by " + by));
    }

    public CompletableFuture<Attempt.Result> stop(String name, String by) {
        return loop.call(() -> agent(name).orderStop("stopped by " + by));
    }

    public CompletableFuture<Drained> drain() {
        return loop.call(() -> requireCluster().drain());
    }

    public boolean cancelDrain() {
        return loop.call(() -> requireCluster().cancelDrain());
    }

    /** Makes the agents those of {@code entries}, or only tells what that would do. It stops none. */
    public ReloadPlan reload(List<AgentSpec> entries, @Nullable ClusterSettings cluster, boolean dryRun) {
        Seats old = seats;
        if (!dryRun && old != null && !old.settings().equals(cluster)) {
            loop.execute(old::freeze);
            old.close(cluster == null || !cluster.isSameMemberAs(old.settings()));
        }
        return loop.call(() -> {
            refuseIfClosing();
            ReloadPlan plan = ReloadPlanner.plan(existing(), entries);
            if (dryRun) return plan;
            changeCluster(cluster);
            apply(entries);
            if (seats != null) seats.keepHouse();
            return plan;
        });
    }

    /** Completes when no agent has a process left. From now on nothing is started. */
    public CompletableFuture<?> stopAll() {
        CompletableFuture<?> stopped = loop.call(() -> {
            closing = true;
            if (seats != null) seats.freeze();
            return CompletableFuture.allOf(
                    agents.values().stream().map(Agent::stopForShutdown).toArray(CompletableFuture<?>[]::new));
        });
        if (seats != null) seats.close(true);
        return stopped;
    }

    /** Leaves the agents as they are, for the next daemon to adopt. */
    @Override
    public void close() throws IOException {
        if (seats != null) seats.close(false);
        loop.call(() -> {
            store.retryUnsaved();
            loop.close();
            return true;
        });
        probes.close();
        sweeper.close();
        adopted.close();
    }

    private void changeCluster(@Nullable ClusterSettings cluster) {
        if (seats != null && seats.settings().equals(cluster)) return;
        if (seats != null) seats.dissolve();
        seats = cluster == null ? null : new Seats(cluster, loop, store);
    }

    private Seats requireCluster() {
        if (seats != null) return seats;
        throw Fault.halt("This daemon is in no cluster.", "See cluster= in docs/cluster.md.");
    }

    private void apply(List<AgentSpec> entries) {
        Map<String, Agent> before = agents;
        agents = new LinkedHashMap<>();
        for (AgentSpec entry : entries) {
            Agent known = before.remove(entry.name());
            if (known != null && known.status().exists()) {
                known.status().list(entry);
                if (seats != null) seats.admit(known);
                agents.put(entry.name(), known);
            } else {
                Agent added = newAgent(entry);
                agents.put(entry.name(), added);
                added.recover(null, false);
            }
        }
        before.forEach((name, agent) -> {
            agent.unlist();
            if (seats != null) seats.admit(agent);
            if (agent.status().exists()) agents.put(name, agent);
        });
    }

    private void adoptUnlisted(String name) {
        Launcher.Trace trace = launcher.trace(name).orElse(null);
        if (trace == null || trace.run() == null) {
            runner.forgetRun(name);
            return;
        }
        Agent agent = newAgent(AgentSpec.unlisted(name, trace.record().facts().type()));
        agent.status().unlist();
        agents.put(name, agent);
        agent.recover(trace, true);
        adopted.add(agent);
    }

    private void keepHouse() {
        housekeeping.set(HOUSEKEEPING, this::keepHouse);
        adopted.lookAtSome();
        keeper.reclaim(agents);
        store.retryUnsaved();
        if (seats != null) seats.keepHouse();
    }

    private Agent newAgent(AgentSpec entry) {
        var status = new AgentStatus(entry, new PublisherWatch(loop, probes), clock);
        var agent = new Agent(status, runner, store, loop.newTimer());
        if (seats != null) seats.admit(agent);
        return agent;
    }

    private List<AgentStatus> existing() {
        return agents.values().stream()
                .map(Agent::status)
                .filter(AgentStatus::exists)
                .toList();
    }

    private Agent startable(String name) {
        refuseIfClosing();
        keeper.reclaim(agents);
        return agent(name);
    }

    private Agent agent(String name) {
        Agent agent = agents.get(name);
        if (agent == null) throw Fault.halt("There is no agent named " + name + ".", "See tailmon inventory.");
        return agent;
    }

    private void refuseIfClosing() {
        if (closing) throw Fault.passing("The daemon is shutting down.", "Ask the next one.", null);
    }
}
