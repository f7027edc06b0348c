package dev.tailrace.testbed.cluster;

import dev.tailrace.control.channel.DaemonClient;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One host of a cluster: a home, a loopback address and a daemon of its own, with one clustered publisher. */
public final class Host {
    public static final String AGENT = "shop";

    public final Programs programs;
    public final PublisherFile publisher;

    private final String address;
    private final int port = Ports.free();
    private final Identity owner;
    private @Nullable Child daemon;

    /** Starts nothing. The cluster has the publisher's name. */
    public Host(Programs programs, String address, PublisherFile publisher, String servers, String... globalLines) {
        this.programs = programs;
        this.address = address;
        this.publisher = publisher.set("target", "bootstrap.servers", servers);
        programs.write("agents.cfg", """
                listen=%s
                service=%d
                cluster=%s
                cluster_servers=%s
                %s
                [%s]
                program=tailpub
                args=run '%s'
                auto_start=yes
                clustered=yes
                """.formatted(
                address, port, publisher.name(), servers, String.join("\n", globalLines), AGENT, publisher.save()));
        programs.run("tailraced", "init", ".").succeeded();
        owner = Identity.read(programs.folder().resolve(".nacl/id_nacl"));
    }

    /** How its name in the cluster begins. */
    public String name() {
        return address + ":" + port;
    }

    public void start() {
        daemon = programs.start("tailraced", "-d", ".").awaitOutput("is listening");
    }

    public Child daemon() {
        return Objects.requireNonNull(daemon, "The daemon was never started.");
    }

    /** The daemon and all that it has started. */
    public List<Long> processes() {
        var pids = new ArrayList<>(List.of(daemon().pid()));
        ProcessHandle.of(daemon().pid()).orElseThrow().descendants().forEach(process -> pids.add(process.pid()));
        return pids;
    }

    public void signal(Signal signal) {
        processes().forEach(signal::send);
    }

    public void edit(UnaryOperator<String> change) {
        programs.write("agents.cfg", change.apply(read("agents.cfg")));
    }

    public String read(String file) {
        Path path = programs.folder().resolve(file);
        return Files.exists(path) ? Unchecked.get(() -> Files.readString(path)) : "";
    }

    public Child tailmon(String verb, String... arguments) {
        var words = new ArrayList<>(List.of("tailmon", verb, "//" + address, "--service=" + port));
        words.addAll(List.of(arguments));
        return programs.start(words.toArray(String[]::new));
    }

    /** Spares tailmon's JVM. */
    public Reply ask(Request request) {
        return Unchecked.get(() -> {
            try (var client = DaemonClient.connect(new InetSocketAddress(address, port), owner)) {
                return client.ask(request, part -> {});
            }
        });
    }

    public AgentView view() {
        return ask(Request.of(Command.INVENTORY)).agents().get(0);
    }

    public AgentView await(String what, Predicate<AgentView> test) {
        try {
            Wait.until(AGENT + " on " + name() + " to be " + what, () -> test.test(view()));
        } catch (IllegalStateException e) {
            throw new IllegalStateException(e.getMessage() + " Last seen: " + view(), e);
        }
        return view();
    }

    public AgentView await(AgentState state) {
        return await(state.toString(), view -> view.state() == state);
    }

    public AgentView awaitStandbyFor(Host active) {
        return await(
                "on standby for " + active.name(),
                view -> view.state() == AgentState.STANDBY
                        && view.reason().startsWith("active on " + active.name())
                        && view.concerns().isEmpty());
    }

    /** The one of these on which the agent runs, once there is one. */
    public static Host awaitActive(List<Host> hosts) {
        var active = new ArrayList<Host>();
        Wait.until(
                AGENT + " to run",
                () -> active.addAll(hosts.stream()
                        .filter(host -> host.view().state() == AgentState.RUNNING)
                        .toList()));
        if (active.size() > 1) throw new IllegalStateException(AGENT + " runs on " + active.size() + " hosts.");
        return active.get(0);
    }

    /** The logs of the daemon and its publisher, to explain a failure. */
    public String report() {
        return "--- " + name() + "\n" + read("logs/tailraced.log") + read("logs/agents/" + AGENT + ".log")
                + read("logs/agents/" + AGENT + ".out");
    }
}
