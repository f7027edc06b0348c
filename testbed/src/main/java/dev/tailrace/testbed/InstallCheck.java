package dev.tailrace.testbed;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Gives {@code distribution/check/host.sh} a broker, and a database that is written to all the while. */
@Command(
        name = "scripts/check-install",
        mixinStandardHelpOptions = true,
        description = "Builds a clone of the last commit, and installs and runs each artefact in a Debian container.")
public final class InstallCheck implements Callable<Integer> {
    @Parameters(paramLabel = "JDK", description = "The folder of a JDK 25, to try besides Debian's 17.")
    private String jdk = "";

    public static void main(String[] arguments) {
        Tool.run(new InstallCheck(), arguments);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Database database = PostgresServer.launch().createDatabase();
        KafkaBroker broker = KafkaBroker.launch();
        String script = Artifacts.PROJECT.resolve("distribution/check/host.sh").toString();
        try (var writes = new Counter(database)) {
            return new ProcessBuilder(script, jdk, database.url(), broker.bootstrapServers(), "" + Ports.free())
                    .inheritIO()
                    .start()
                    .waitFor();
        }
    }
}
