package dev.tailrace.publisher;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.control.Version;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.control.log.LogFormat;
import dev.tailrace.control.log.Logging;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.cli.CheckCommand;
import dev.tailrace.publisher.cli.DropCommand;
import dev.tailrace.publisher.cli.EncryptCommand;
import dev.tailrace.publisher.cli.ImportCommand;
import dev.tailrace.publisher.cli.InitCommand;
import dev.tailrace.publisher.cli.InspectCommand;
import dev.tailrace.publisher.cli.InstallCommand;
import dev.tailrace.publisher.cli.RunCommand;
import dev.tailrace.publisher.cli.TailCommand;
import dev.tailrace.publisher.cli.VerifyCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The publisher's command line. */
@Command(
        name = "tailpub",
        description = "Publishes a database's changes.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Tailpub.class,
        subcommands = {
            InitCommand.class,
            ImportCommand.class,
            EncryptCommand.class,
            InstallCommand.class,
            RunCommand.class,
            CheckCommand.class,
            TailCommand.class,
            VerifyCommand.class,
            DropCommand.class,
            InspectCommand.class
        })
public final class Tailpub implements CommandLine.IVersionProvider {
    public static void main(String[] args) {
        // The PostgreSQL driver would print to standard error what we report ourselves.
        java.util.logging.LogManager.getLogManager().reset();
        // It also translates its messages, some of which alone tell a bad certificate from an outage.
        Locale.setDefault(Locale.US);
        System.exit(new CommandLine(new Tailpub())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(args));
    }

    @Override
    public String[] getVersion() {
        return new String[] {"tailpub " + Version.CURRENT};
    }

    /** Anything but a fault or a failure of the file system is a bug, and keeps its stack trace. */
    private static int report(Exception failure) throws Exception {
        Fault fault;
        if (failure instanceof Fault known) fault = known;
        else if (failure instanceof IOException)
            fault = Fault.passing(failure + ".", "Check that path and its disk.", failure);
        else throw failure;
        LoggerFactory.getLogger(Tailpub.class).debug("The cause:", fault);
        if (Logging.format() == LogFormat.JSON) {
            LoggerFactory.getLogger(Tailpub.class).error("{}", fault.getMessage());
        } else {
            System.err.println("tailpub: " + Text.printable(fault.problem()));
            System.err.println(Text.printable(fault.repair()));
        }
        String reportFile = System.getenv(ExitReport.VARIABLE);
        try {
            if (reportFile != null)
                Files.write(Path.of(reportFile), Json.bytes(new ExitReport(fault.problem(), fault.repair())));
        } catch (IOException e) {
            System.err.println("tailpub: could not write " + reportFile + " for the daemon.");
        }
        return fault.exitStatus();
    }
}
