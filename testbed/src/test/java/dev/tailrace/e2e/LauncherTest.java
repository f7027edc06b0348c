package dev.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void worksThroughLinksFromAPathWithSpacesInTheCLocale() throws IOException {
        Programs programs = rig.programs();
        programs.run("cp", "-a", Programs.INSTALLATION.toString(), "my tööls").succeeded();
        Files.createSymbolicLink(programs.folder().resolve("first link"), Path.of("my tööls/bin/tailraced"));
        Path link = Files.createSymbolicLink(programs.folder().resolve("other name"), Path.of("first link"));
        programs.setEnvironment("LC_ALL", "C");

        programs.run(link.toString(), "init", "größe *").succeeded();

        assertThat(programs.folder().resolve("größe */agents.cfg")).exists();
    }

    @Test
    void theJvmsWarningsStayOffStandardOutput() {
        rig.programs().setEnvironment("TAILRACE_JAVA_OPTS", "-Xmx32m -Xmn64m");
        Child tailmon = rig.programs().run("tailmon", "--version").succeeded();
        assertThat(tailmon.err()).contains("warning");
        assertThat(tailmon.out()).contains(Programs.version()).hasLineCount(1);
    }

    @Test
    void aMissingJavaIsExplained() {
        rig.programs().setEnvironment("JAVA_HOME", "/no/such/jdk");
        Child tailpub = rig.programs().run("tailpub", "--help");
        assertThat(tailpub.exitStatus()).isEqualTo(1);
        assertThat(tailpub.err()).contains("/no/such/jdk/bin/java", "JAVA_HOME");
    }

    @ParameterizedTest
    @CsvSource({"daemon, postgresql", "mon-cli, netty", "publisher, netty"})
    void eachProgramFindsItsOwnLibrariesAndNoOthers(String module, String foreign) throws IOException {
        Path lib = Programs.INSTALLATION.resolve("lib");
        try (var jar = new JarFile(lib.resolve("tailrace-" + module + "-" + Programs.version() + ".jar")
                .toFile())) {
            List<String> libraries = List.of(
                    jar.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
            assertThat(libraries)
                    .allSatisfy(name -> assertThat(lib.resolve(name)).exists())
                    .noneMatch(name -> name.startsWith(foreign));
        }
    }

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
