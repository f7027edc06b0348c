package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Programs;
import org.junit.jupiter.api.Test;

class LauncherTest {
    @Test
    void aJvmThatCannotArchiveClassesStillRunsTheDaemon() {
        try (var programs = new Programs()) {
            String fresh = programs.folder().resolve("fresh").toString();
            String copy =
                    "mkdir -p \"$1/lib\" && cp -r \"$0/bin\" \"$1\" && cp \"$0\"/lib/*.sh \"$0\"/lib/*.jar \"$1/lib\"";
            programs.run("sh", "-c", copy, Programs.INSTALLATION.toString(), fresh)
                    .succeeded();
            programs.setEnvironment("PATH", fresh + "/bin:" + System.getenv("PATH"));
            programs.setEnvironment("TAILRACE_JAVA_OPTS", "-Xshare:off");

            var daemon = new Daemon(programs);
            daemon.start();

            assertThat(daemon.tailmon("status").succeeded().out()).contains("GREEN");
        }
    }
}
