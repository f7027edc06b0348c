package dev.tailrace.daemon;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Version;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.log.Logging;
import dev.tailrace.control.messages.Reply.ReloadPlan;
import dev.tailrace.control.metrics.MetricsServer;
import dev.tailrace.control.text.Terminal;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.access.Access;
import dev.tailrace.daemon.config.ClusterSettings;
import dev.tailrace.daemon.config.Configuration;
import dev.tailrace.daemon.config.DaemonSettings;
import dev.tailrace.daemon.server.Audit;
import dev.tailrace.daemon.server.Commands;
import dev.tailrace.daemon.server.Dispatcher;
import dev.tailrace.daemon.server.Server;
import dev.tailrace.daemon.supervisor.LastStateDirectory;
import dev.tailrace.daemon.supervisor.StateDirectory;
import dev.tailrace.daemon.supervisor.Supervisor;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running daemon: its start, its reloads and its end. */
final class Daemon implements Commands.Lifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration LAST_REPLIES = Duration.ofSeconds(2);
    private static final String MOVING_STATE =
            "The change to state_directory waits until no agent runs. Shut down without --keep-agents, and move the folder to keep its stops and halts.";

    private final Path directory;
    private final DaemonSettings.Fixed inFile;
    private final DaemonSettings.Fixed inForce;
    private final Identity identity;
    private final LastStateDirectory lastState;
    private final StateDirectory state;
    private final Supervisor supervisor;
    private final Audit audit;
    private final Dispatcher dispatcher;
    /** Completes, with whether to keep the agents, when somebody asks for the end. */
    private final CompletableFuture<Boolean> ending = new CompletableFuture<>();

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private Access access;
    private String address = "";
    private @Nullable ClusterSettings cluster;

    private Daemon(Path directory, Configuration configuration, DaemonSettings.Fixed inForce) throws IOException {
        this.directory = directory;
        this.inForce = inForce;
        inFile = configuration.settings().fixed();
        access = configuration.access();
        identity = Identity.read(inForce.identity());
        lastState = new LastStateDirectory(directory);
        state = lastState.takeOr(inForce.stateDirectory());
        supervisor = new Supervisor(state, Clock.systemUTC());
        audit = new Audit(inForce.auditFile());
        dispatcher = new Dispatcher(identity.publicKey(), access, audit, new Commands(supervisor, this));
    }

    /** Serves until it is told to shut down. */
    static void run(Path directory, UnaryOperator<DaemonSettings.Fixed> commandLine)
            throws IOException, InterruptedException {
        Configuration configuration = Configuration.read(directory);
        new Daemon(
                        directory,
                        configuration,
                        commandLine.apply(configuration.settings().fixed()))
                .serve(configuration);
    }

    private void serve(Configuration configuration) throws IOException, InterruptedException {
        ServerSocketChannel socket = Server.bind(inForce.listen(), inForce.port());
        MetricsServer metrics = inForce.metrics() == null ? null : new MetricsServer(inForce.metrics());
        openLogs();
        InetAddress address = socket.socket().getInetAddress();
        int port = socket.socket().getLocalPort();
        String reachable = (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
        long pid = ProcessHandle.current().pid();
        state.announce(new StateDirectory.Holder(
                1, pid, reachable, port, inForce.identity().toAbsolutePath().toString()));
        Signals.on("TERM", () -> endOnSignal("SIGTERM", false));
        Signals.on("INT", () -> endOnSignal("SIGINT", false));
        Signals.on("USR1", () -> endOnSignal("SIGUSR1", true));
        Signals.on("HUP", this::reloadOnSignal);
        synchronized (this) {
            this.address = nameOf(address, port);
            cluster = clusterOf(configuration);
            supervisor.begin(configuration.agents(), cluster);
        }
        var server = new Server(socket, identity, dispatcher);
        if (metrics != null) metrics.serve(supervisor::readings);
        configuration.notes().forEach(note -> say("Note: " + note));
        if (movesState(configuration.settings())) say("Note: " + MOVING_STATE);
        say("tailraced %s is listening on %s:%d with %d agents. Its key is %s, and its log is %s."
                .formatted(
                        Version.CURRENT,
                        address.getHostAddress(),
                        port,
                        configuration.agents().size(),
                        identity.publicKey(),
                        inForce.messageFile().path()));

        boolean keepAgents = ending.join();
        LOG.info("Shutting down, and {} the agents.", keepAgents ? "keeping" : "stopping");
        if (!keepAgents) {
            supervisor.stopAll().join();
            lastState.forget();
        }
        server.stopListening();
        if (metrics != null) metrics.close();
        supervisor.close();
        state.close();
        released.complete(true);
        dispatcher.drain(LAST_REPLIES);
    }

    @Override
    public synchronized ReloadPlan reload(boolean dryRun) {
        Configuration next;
        try {
            next = Configuration.read(directory);
        } catch (Fault fault) {
            throw unchanged(fault);
        }
        var notes = new ArrayList<>(next.access().notes());
        notes.addAll(next.unlaunchable());
        if (movesState(next.settings())) {
            notes.add(MOVING_STATE);
        } else if (!next.settings().fixed().equals(inFile)) {
            notes.add("Changes to listen, service, metrics, identity and the daemon's own logs wait for its"
                    + " next start. tailmon shutdown --keep-agents spares the agents.");
        }
        ClusterSettings nextCluster = clusterOf(next);
        if (!Objects.equals(cluster, nextCluster))
            notes.add(
                    nextCluster == null ? "This host leaves " + cluster + "." : "This host joins " + nextCluster + ".");
        ReloadPlan agents = supervisor.reload(next.agents(), nextCluster, dryRun);
        if (!dryRun) cluster = nextCluster;
        List<String> rights = next.access().changesSince(access);
        var plan = new ReloadPlan(agents.added(), agents.changed(), agents.removed(), agents.flagged(), rights, notes);
        if (!dryRun) enforce(next.access(), plan);
        return plan;
    }

    @Override
    public synchronized ReloadPlan reloadAccess() {
        try {
            DaemonSettings settings = Configuration.readSettings(directory);
            Access next = Access.read(settings.authorizedKeys(), settings.acl());
            var plan = new ReloadPlan(List.of(), List.of(), List.of(), List.of(), next.changesSince(access), List.of());
            enforce(next, plan);
            return plan;
        } catch (Fault fault) {
            throw unchanged(fault);
        }
    }

    @Override
    public void shutDown(boolean keepAgents) {
        ending.complete(keepAgents);
        if (ending.join() != keepAgents) {
            throw Fault.passing("The daemon is already shutting down the other way.", "Wait for its end.", null);
        }
        released.join();
    }

    private @Nullable ClusterSettings clusterOf(Configuration configuration) {
        return configuration.cluster() == null ? null : configuration.cluster().orNamed(address);
    }

    /** What other hosts are told to call this daemon. A loopback address means nothing without its host. */
    private static String nameOf(InetAddress address, int port) throws IOException {
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        if (address.isAnyLocalAddress()) return host + ":" + port;
        String literal =
                address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return literal + ":" + port + (address.isLoopbackAddress() ? "@" + host : "");
    }

    private boolean movesState(DaemonSettings next) {
        return !next.fixed().stateDirectory().toAbsolutePath().equals(state.path());
    }

    private void enforce(Access next, ReloadPlan plan) {
        access = next;
        dispatcher.replaceAccess(next);
        LOG.info("Reloaded. {}", String.join(" ", plan.describe()));
    }

    private void reloadOnSignal() {
        try {
            audit.record(
                    "(signal)",
                    null,
                    "SIGHUP",
                    "reload",
                    "done",
                    String.join(" ", reload(false).describe()));
        } catch (Fault fault) {
            audit.record("(signal)", null, "SIGHUP", "reload", "failed", "" + fault.getMessage());
        }
    }

    private void endOnSignal(String signal, boolean keepAgents) {
        if (!ending.isDone()) audit.record("(signal)", null, signal, "shutdown", "received", "");
        ending.complete(keepAgents);
    }

    /** A log in a place that cannot be written is a mistake to hear of now; a full disk is not a reason to refuse. */
    private void openLogs() {
        for (LogFile log : List.of(inForce.messageFile(), inForce.auditFile())) {
            try {
                log.append("");
            } catch (IOException e) {
                throw Fault.halt(
                        "A log cannot be written: " + DurableFile.explain(e) + ".",
                        "Correct log_directory, message_file or audit_file.");
            }
        }
        Logging.use(inForce.logFormat());
        Logging.toFile(inForce.messageFile(), Terminal.isPresent(), DaemonSettings.level(inForce.messageLevel()));
    }

    private static Fault unchanged(Fault fault) {
        LOG.error("Nothing was reloaded. {}", fault.getMessage());
        return Fault.halt("Nothing was reloaded. " + fault.problem(), fault.repair());
    }

    /** On a terminal the log itself shows. */
    private static void say(String line) {
        LOG.info("{}", line);
        if (!Terminal.isPresent() || !LOG.isInfoEnabled()) System.out.println(Text.printable(line));
    }
}
