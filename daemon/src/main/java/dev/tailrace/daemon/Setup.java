package dev.tailrace.daemon;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.tailrace.control.Fault;
import dev.tailrace.control.channel.DaemonClient;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.keys.PublicKey;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.access.AccessEditor;
import dev.tailrace.daemon.access.Caller;
import dev.tailrace.daemon.config.Configuration;
import dev.tailrace.daemon.config.DaemonSettings;
import dev.tailrace.daemon.server.Audit;
import dev.tailrace.daemon.supervisor.StateDirectory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The commands of {@code tailraced} that work on its folder and then end. */
final class Setup {
    private static final String AGENTS = """
            # Global keys come first, then a [section] for each agent. agents.cfg.sample explains every key.
            #listen=127.0.0.1
            #service=2626
            %s
            #[shop]
            #type=publisher
            #program=tailpub
            #args=run shop.cfg
            #auto_start=yes
            """;
    private static final String ACL = """
            # Who may do what; acl.cfg.sample explains it. The holder of the daemon's own key may do everything.
            # Add a caller with: tailraced -d DIR authorize FILE.pub --as NAME --rights exec

            [groups]

            [acls]
            """;

    private final Path directory;
    private final @Nullable Path identityOption;

    Setup(Path directory, @Nullable Path identityOption) {
        this.directory = directory;
        this.identityOption = identityOption;
    }

    void init() throws IOException {
        boolean configured = Configuration.existsIn(directory);
        Path keyFile = configured
                ? identityFile(Configuration.readSettings(directory))
                : Objects.requireNonNullElse(identityOption, Identity.defaultFile());
        Files.createDirectories(directory);
        boolean hadKey = Files.exists(keyFile);
        Identity identity = hadKey ? Identity.read(keyFile) : Identity.create(keyFile);
        say((hadKey ? "Kept " : "Made ") + keyFile);
        String identityLine = identityOption == null ? "" : "identity=" + keyFile.toAbsolutePath() + "\n";
        create(
                configured ? Configuration.agentsFile(directory) : directory.resolve("agents.cfg"),
                AGENTS.formatted(identityLine));
        DaemonSettings settings = Configuration.readSettings(directory);
        create(settings.acl(), ACL);
        create(settings.authorizedKeys(), identity.publicLine() + "\n");
        say("Add agents to " + Configuration.agentsFile(directory) + ", then run: tailraced -d " + directory);
    }

    void check() {
        Configuration configuration = Configuration.read(directory);
        Identity identity = Identity.read(identityFile(configuration.settings()));
        configuration.notes().forEach(note -> say("Note: " + note));
        configuration.unlaunchable().forEach(problem -> say("Warning: " + problem));
        say(Configuration.agentsFile(directory) + " is valid, with "
                + Text.count(configuration.agents().size(), "agent") + ". The daemon's key is " + identity.publicKey()
                + ".");
    }

    void authorize(Path publicFile, String name, String rights, @Nullable String agents) throws IOException {
        DaemonSettings settings = Configuration.readSettings(directory);
        PublicKey key = AccessEditor.readPublicKey(publicFile);
        Caller caller;
        try (FileChannel lock = lockForEditing()) {
            caller = new AccessEditor(settings.authorizedKeys(), settings.acl()).authorize(key, name, rights, agents);
        }
        var held = new StringBuilder(caller.right().toString());
        caller.agentRights().forEach((glob, right) -> held.append(", and " + right + " on " + glob));
        conclude(settings, "authorize " + name, name + " has the key " + key + " and the right " + held + ".");
        if (Files.isReadable(identityFile(settings))) {
            PublicKey own = Identity.read(identityFile(settings)).publicKey();
            say("They accept this daemon with: tailmon trust //HOST " + own);
        }
    }

    void revoke(String name) throws IOException {
        DaemonSettings settings = Configuration.readSettings(directory);
        List<String> revoked;
        try (FileChannel lock = lockForEditing()) {
            revoked = new AccessEditor(settings.authorizedKeys(), settings.acl()).revoke(name);
        }
        conclude(settings, "revoke " + name, "Revoked " + String.join(", ", revoked) + ".");
    }

    private void conclude(DaemonSettings settings, String command, String outcome) throws IOException {
        say(outcome);
        // As another user, such as root, this would make a log that the daemon cannot write.
        Path log = settings.fixed().auditFile().path();
        String user = System.getProperty("user.name");
        if (Files.getOwner(Files.exists(log) ? log : directory).getName().equals(user)) {
            new Audit(settings.fixed().auditFile()).record(user, null, "local", command, "done", outcome);
        }
        var holder = StateDirectory.holderOf(settings.fixed().stateDirectory());
        if (holder.isPresent()) {
            tellDaemon(holder.get());
        } else {
            say("No running daemon was told, as none holds " + settings.fixed().stateDirectory()
                    + ". If one runs with another state_directory, it keeps the old rights until: tailmon reload");
        }
    }

    private static void tellDaemon(StateDirectory.Holder daemon) {
        String problem;
        try {
            Identity identity = Identity.read(Path.of(daemon.identity()));
            try (var client = DaemonClient.connect(new InetSocketAddress(daemon.host(), daemon.port()), identity)) {
                if (!client.daemonKey().equals(identity.publicKey())) throw new IOException("its key has changed");
                Reply reply = client.ask(Request.of(Command.RELOAD_ACCESS), part -> {});
                if (reply.outcome() == Outcome.DONE) {
                    say("The running daemon has taken this up.");
                    return;
                }
                problem = String.join(" ", reply.lines());
            }
        } catch (IOException | Fault e) {
            problem = "" + e.getMessage();
        }
        throw Fault.passing(
                "The files are changed, but the running daemon has not taken them up: " + problem,
                "Run tailmon reload, or: kill -HUP " + daemon.pid(),
                null);
    }

    /** Two edits at once would otherwise lose one, which could bring a revoked key back. */
    private FileChannel lockForEditing() throws IOException {
        Path file = directory.resolve(".access.lock");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        channel.lock();
        // One edit under sudo must not lock the folder's owner out of the next.
        if (!Files.getOwner(file).equals(Files.getOwner(directory)) && "root".equals(System.getProperty("user.name"))) {
            Files.setOwner(file, Files.getOwner(directory));
        }
        return channel;
    }

    private Path identityFile(DaemonSettings settings) {
        return Objects.requireNonNullElse(identityOption, settings.fixed().identity());
    }

    private static void create(Path file, String text) throws IOException {
        boolean exists = Files.exists(file);
        if (!exists) Files.writeString(file, text, CREATE_NEW);
        say((exists ? "Kept " : "Made ") + file);
    }

    private static void say(String line) {
        System.out.println(Text.printable(line));
    }
}
