package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Member;
import dev.tailrace.daemon.cluster.Placement;
import dev.tailrace.daemon.cluster.Report;
import dev.tailrace.daemon.config.ClusterSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** This host's part in one cluster: a {@link Seat} for each clustered agent, and the drain. For the loop's thread. */
final class Seats {
    private final ClusterSettings settings;
    private final Loop loop;
    private final StateDirectory store;
    private final Member member;
    private final Map<String, Agent> agents = new TreeMap<>();
    private final List<Handover> handovers = new ArrayList<>();
    private ClusterView view;

    private record Handover(List<String> agents, CompletableFuture<Drained> done) {}

    Seats(ClusterSettings settings, Loop loop, StateDirectory store) {
        this.settings = settings;
        this.loop = loop;
        this.store = store;
        member = new Member(settings, next -> loop.execute(() -> reconcile(next)));
        view = member.view();
    }

    ClusterSettings settings() {
        return settings;
    }

    /** For any thread but the loop's, as it waits for Kafka. */
    void close(boolean leaving) {
        member.close(leaving);
    }

    /** Gives a seat to the agent, or takes it away, as its entry now says. */
    void admit(Agent agent) {
        AgentStatus status = agent.status();
        if (!status.isListed() || !status.spec().clustered()) {
            if (agents.remove(status.name(), agent)) agent.unseat();
        } else if (status.seat == null) {
            agents.put(status.name(), agent);
            status.seat = new Seat(agent, member, loop, store);
        } else {
            status.seat.goal.reconsider();
        }
    }

    /** The agents keep their seats, which launch nothing any more. */
    void freeze() {
        seats().forEach(Seat::vacate);
        abandonHandovers("The daemon has left the cluster, and cannot tell how the drain ended.");
    }

    void dissolve() {
        agents.values().forEach(Agent::unseat);
        agents.clear();
    }

    /** Called every second, as silence is news too. */
    void keepHouse() {
        seats().forEach(Seat::checkFitness);
        reconcile(view);
    }

    /** Completes once each agent that was here has ended here, and has started or failed to on its next host. */
    CompletableFuture<Drained> drain() {
        Placement placement = view.placement();
        if (placement == null || view.isCutOff()) {
            throw Fault.halt(
                    "Nothing was drained, as this host is not in touch with " + settings + ".",
                    "Try again, or stop the agents here with tailmon shutdown.");
        }
        List<String> here = agents.keySet().stream().filter(view::isHere).toList();
        List<String> stranded = here.stream()
                .filter(name -> placement.sole().contains(name) && isToRun(name))
                .toList();
        if (!stranded.isEmpty()) {
            throw Fault.halt(
                    "Nothing was drained, as no other host can run " + String.join(", ", stranded) + ".",
                    "Bring another host into the cluster, or stop what cannot move.");
        }
        store.setDrained(true);
        var done = new CompletableFuture<Drained>();
        handovers.add(new Handover(here.stream().filter(this::isToRun).toList(), done));
        reconcile(view);
        return done;
    }

    /** Returns whether there was one. */
    boolean cancelDrain() {
        if (!store.isDrained()) return false;
        store.setDrained(false);
        abandonHandovers("The drain was cancelled.");
        reconcile(view);
        return true;
    }

    private void abandonHandovers(String why) {
        handovers.forEach(each -> each.done().complete(new Drained(false, List.of(why))));
        handovers.clear();
    }

    private void reconcile(ClusterView next) {
        view = next;
        var fit = new ArrayList<String>();
        var running = new ArrayList<String>();
        agents.forEach((name, agent) -> {
            Seat seat = agent.status().seat;
            if (seat != null) seat.reconcile(view);
            if (seat != null && seat.isFit()) fit.add(name);
            if (agent.status().isUp()) running.add(name);
        });
        member.offer(store.isDrained(), fit, running);
        handovers.removeIf(handover -> {
            Drained outcome = outcomeOf(handover.agents());
            return outcome != null && handover.done().complete(outcome);
        });
    }

    private @Nullable Drained outcomeOf(List<String> moving) {
        List<String> here = agents.keySet().stream().filter(view::isHere).toList();
        if (!here.isEmpty()) {
            if (view.placement() == null || !view.placement().stranded().containsAll(here)) return null;
            String names = String.join(", ", here);
            return new Drained(false, List.of("Until another host can take over, this one still runs " + names + "."));
        }
        if (agents.values().stream().anyMatch(agent -> agent.status().isBusy())) return null;
        var lines = new ArrayList<String>();
        boolean good = true;
        for (String name : moving) {
            Report report = view.reportOn(name);
            if (view.hostOf(name) != null && (report == null || !report.isOutcome())) return null;
            lines.add(
                    report == null
                            ? "No host can run " + name + "."
                            : name + " is " + report.state() + " on " + report.host() + ".");
            good &= report != null && report.failure() == null;
        }
        return new Drained(good, lines);
    }

    private boolean isToRun(String name) {
        Agent agent = agents.get(name);
        return agent != null
                && agent.status().seat != null
                && agent.status().seat.goal.isToRun();
    }

    private List<Seat> seats() {
        return agents.values().stream()
                .map(agent -> agent.status().seat)
                .filter(Objects::nonNull)
                .toList();
    }
}
