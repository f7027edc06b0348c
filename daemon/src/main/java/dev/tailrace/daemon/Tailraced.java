package dev.tailrace.daemon;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.text.Text;
import dev.tailrace.daemon.config.DaemonSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The daemon's commands. It exits 0, 2 for usage, 78 for a mistake in its files, and otherwise 1. */
public final class Tailraced {
    private final Syntax syntax = new Syntax();

    private Tailraced() {}

    public static void main(String[] arguments) throws InterruptedException {
        try {
            new Tailraced().run(arguments);
            System.exit(0);
        } catch (ParameterException e) {
            System.exit(complain(e.getMessage() + " (see tailraced --help)", 2));
        } catch (Fault fault) {
            System.exit(complain("" + fault.getMessage(), fault.exitStatus()));
        } catch (IOException e) {
            System.exit(complain(DurableFile.explain(e) + ".", 1));
        } catch (RuntimeException bug) {
            bug.printStackTrace(System.err);
            System.exit(1); // Other threads would keep half a daemon alive.
        }
    }

    private void run(String[] arguments) throws IOException, InterruptedException {
        ParseResult parsed = syntax.commandLine.parseArgs(arguments);
        if (CommandLine.printHelpIfRequested(parsed)) return;
        ParseResult command = parsed.subcommand();
        if (command == null) {
            checkOrServe();
            return;
        }
        switch (command.commandSpec().name()) {
            case Syntax.INIT -> setup(syntax.newFolder.getValue()).init();
            case Syntax.AUTHORIZE ->
                setup(null)
                        .authorize(
                                syntax.publicKey.getValue(),
                                syntax.newName.getValue(),
                                syntax.rights.getValue(),
                                syntax.agents.getValue());
            case Syntax.REVOKE -> setup(null).revoke(syntax.revokedName.getValue());
            default -> throw new IllegalStateException(command.commandSpec().name());
        }
    }

    private void checkOrServe() throws IOException, InterruptedException {
        Integer port = syntax.port.getValue();
        if (port != null && (port < 0 || port > 65_535)) throw misuse("A port is a number from 1 to 65535");
        if (Boolean.TRUE.equals(syntax.check.getValue())) setup(null).check();
        else Daemon.run(directory(null), this::overridden);
    }

    private Setup setup(@Nullable Path named) {
        return new Setup(directory(named), syntax.identity.getValue());
    }

    private Path directory(@Nullable Path named) {
        Path directory = named != null ? named : syntax.directory.getValue();
        if (directory == null) throw misuse("Name the daemon's folder with -d DIR");
        return directory.toAbsolutePath().normalize();
    }

    private DaemonSettings.Fixed overridden(DaemonSettings.Fixed file) {
        LogFile log = file.messageFile();
        Path logFile = syntax.logFile.getValue();
        return new DaemonSettings.Fixed(
                file.listen(),
                Objects.requireNonNullElse(syntax.port.getValue(), file.port()),
                Objects.requireNonNullElse(syntax.identity.getValue(), file.identity()),
                file.stateDirectory(),
                logFile == null ? log : new LogFile(logFile, log.maxBytes(), log.keep()),
                Objects.requireNonNullElse(syntax.logLevel.getValue(), file.messageLevel()),
                file.auditFile(),
                file.logFormat(),
                file.metrics());
    }

    private ParameterException misuse(String problem) {
        return new ParameterException(syntax.commandLine, problem);
    }

    private static int complain(String message, int status) {
        System.err.println("tailraced: " + Text.printable(message));
        return status;
    }
}
