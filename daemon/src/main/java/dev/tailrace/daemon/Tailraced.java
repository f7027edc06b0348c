package dev.tailrace.daemon;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Version;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.config.DaemonSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The daemon's command line. It exits 0, 2 for usage, 78 for a mistake in its files, and otherwise 1. */
@Command(
        name = "tailraced",
        description = "Launches and supervises agents, and serves tailmon. It runs in the foreground.",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  tailraced init /etc/tailrace",
            "  tailraced -d /etc/tailrace --check",
            "  tailraced -d /etc/tailrace",
            "  tailraced -d /etc/tailrace authorize alice.pub --as alice --rights exec"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Tailraced implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-d", "--directory"},
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The folder of agents.cfg, or of cfg/sqdagents.cfg.")
    private @Nullable Path directory;

    @Option(
            names = {"-s", "--service"},
            paramLabel = "PORT",
            description = "The port, in place of service= (2626).")
    private @Nullable Integer port;

    @Option(
            names = "--identity",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The private key, in place of identity= (~/.nacl/id_nacl).")
    private @Nullable Path identity;

    @Option(names = "--log-file", paramLabel = "FILE", description = "The log, in place of message_file=.")
    private @Nullable Path logFile;

    @Option(names = "--log-level", paramLabel = "0-8", description = "How much to log, in place of message_level=.")
    private @Nullable Integer logLevel;

    @Option(names = "--check", description = "Validates the files, tells what may surprise, and starts nothing.")
    private boolean check;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    public static void main(String[] arguments) {
        var command = new CommandLine(new Tailraced());
        command.getCommandSpec().version("tailraced " + Version.CURRENT);
        System.exit(command.setExpandAtFiles(false)
                .setParameterExceptionHandler((e, typed) -> complain(e.getMessage() + " (see tailraced --help)", 2))
                .setExecutionExceptionHandler((e, line, parsed) -> {
                    if (e instanceof Fault fault) return complain("" + fault.getMessage(), fault.exitStatus());
                    if (e instanceof IOException io) return complain(DurableFile.explain(io) + ".", 1);
                    throw e;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port != null && (port < 0 || port > 65_535)) {
            throw new ParameterException(spec.commandLine(), "A port is a number from 1 to 65535");
        }
        if (check) new Setup(directory(), identity).check();
        else Daemon.run(directory(), this::overridden);
        return 0;
    }

    @Command(description = "Makes a key if there is none, agents.cfg, acl.cfg and nacl_auth_keys. Overwrites nothing.")
    void init(@Parameters(paramLabel = "DIR", arity = "0..1") @Nullable Path folder) throws IOException {
        if (folder != null) directory = folder;
        new Setup(directory(), identity).init();
    }

    @Command(description = "Lets the holder of a public key in, at once if the daemon is running.")
    void authorize(
            @Parameters(paramLabel = "FILE.pub") Path file,
            @Option(names = "--as", paramLabel = "NAME", required = true, description = "Their name from now on.")
                    String name,
            @Option(
                            names = "--rights",
                            paramLabel = "RIGHT",
                            required = true,
                            description = "query, read, exec, admin or sysadm.")
                    String rights,
            @Option(names = "--agents", paramLabel = "GLOB", description = "Grants the right on these agents alone.")
                    @Nullable
                    String agents)
            throws IOException {
        new Setup(directory(), identity).authorize(file, name, rights, agents);
    }

    @Command(description = "Removes a caller's key and rights, and cuts off their open connections.")
    void revoke(@Parameters(paramLabel = "NAME") String name) throws IOException {
        new Setup(directory(), identity).revoke(name);
    }

    private Path directory() {
        if (directory == null) throw new ParameterException(spec.commandLine(), "Name the daemon's folder with -d DIR");
        return directory.toAbsolutePath().normalize();
    }

    private DaemonSettings.Fixed overridden(DaemonSettings.Fixed file) {
        LogFile log = file.messageFile();
        return new DaemonSettings.Fixed(
                file.listen(),
                Objects.requireNonNullElse(port, file.port()),
                Objects.requireNonNullElse(identity, file.identity()),
                file.stateDirectory(),
                logFile == null ? log : new LogFile(logFile, log.maxBytes(), log.keep()),
                Objects.requireNonNullElse(logLevel, file.messageLevel()),
                file.auditFile(),
                file.logFormat(),
                file.metrics());
    }

    private static int complain(String message, int status) {
        System.err.println("tailraced: " + Text.printable(message));
        return status;
    }
}
