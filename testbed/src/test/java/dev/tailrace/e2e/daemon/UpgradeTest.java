package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.e2e.Rig;
import dev.tailrace.e2e.Tools;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Counter;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.TopicReader;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Releases side by side. scripts/check-install does the same through dpkg and systemd. */
class UpgradeTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;
    private String name;

    @Test
    void anUpgradeAndARollbackUnderWritesStopNoAgentAndKeepItsJars() throws IOException {
        Programs programs = rig.programs();
        Path prefix = programs.folder().resolve("my prefix");
        install(Programs.INSTALLATION, prefix);
        assertThat(prefix.resolve("current/lib")).isDirectoryNotContaining("glob:**.jsa*");
        programs.setEnvironment("PATH", prefix.resolve("bin") + ":" + System.getenv("PATH"));
        assertThat(programs.run("tailrace-release", "rollback").err()).contains("no previous release");
        Path first = prefix.resolve("current").toRealPath();
        Files.createFile(prefix.resolve("current/plugins/mine.jar"));

        Counter writes = rig.own(new Counter(rig.database()));
        rig.config().set("format", "encoding", "json").set("source", "snapshot", "never");
        name = rig.config().name();
        site = new Site(programs);
        site.daemon.addPublisher(rig.config());
        site.daemon.start();
        long pid = awaitRows().pid();

        Path earlier = version("99.0", "earlier");
        addConnector(earlier, "db2", "1.jar");
        install(earlier, prefix);
        Path earlierBuild = prefix.resolve("current").toRealPath().getFileName();
        Path unpacked = version("99.0", "later");
        Files.delete(unpacked.resolve("plugins/db2/lib/1.jar"));
        addConnector(unpacked, "db2", "2.jar");
        addConnector(unpacked, "oracle", "2.jar");
        Files.writeString(unpacked.resolve("shop.password"), "secret");
        assertThat(install(unpacked, prefix)).contains("did not copy " + unpacked.toRealPath() + "/plugins/db2");
        assertThat(prefix.resolve("plugins/db2/lib").toFile().list()).containsExactly("1.jar");
        assertThat(prefix.resolve("plugins/oracle/lib/2.jar")).exists();
        assertThat(prefix.resolve("current/shop.password")).doesNotExist();
        replaceDaemon();
        assertThat(programs.run("tailrace-release", "prune").out()).contains("Kept " + first.getFileName(), "" + pid);
        assertThat(awaitRows().pid()).isEqualTo(pid);
        assertThat(site.tailmon("inventory").out()).contains(Programs.version(), "outdated; 99.0 is installed");

        site.order(Command.RESTART, name);
        AgentView upgraded = awaitRows();
        assertThat(upgraded.version()).isEqualTo("99.0");
        assertThat(upgraded.flags()).isEmpty();
        programs.run("tailrace-release", "prune").succeeded();
        assertThat(first).doesNotExist();

        programs.run("tailrace-release", "rollback").succeeded();
        replaceDaemon();
        assertThat(awaitRows().pid()).isEqualTo(upgraded.pid());
        assertThat(site.view(name).flags()).containsExactly("outdated; " + earlierBuild + " is installed");
        site.order(Command.RESTART, name);
        assertThat(awaitRows().flags()).isEmpty();
        assertThat(prefix.resolve("current/plugins/mine.jar")).exists();

        int last = writes.stop();
        TopicReader topic = rig.reader("t");
        var ids = topic
                .await(all -> !all.isEmpty() && id(all.get(all.size() - 1).key()) == last)
                .stream()
                .map(record -> id(record.key()))
                .toList();
        assertThat(ids)
                .isEqualTo(IntStream.rangeClosed(ids.get(0), last).boxed().toList());
    }

    @Test
    void aPrefixThatHoldsSomethingElseIsLeftAlone() {
        Path other = rig.programs().write("local/bin/other", "");
        for (String command : new String[] {"install", "uninstall"}) {
            Child refused = rig.programs().run("tailrace-release", command, "local");
            assertThat(refused.exitStatus()).as(refused.err()).isOne();
        }
        assertThat(other).exists();
        assertThat(rig.programs().folder().resolve("local").toFile().list()).containsExactly("bin");
    }

    @Test
    void systemdFindsNoFaultInTheUnit() throws IOException {
        Tools.require("systemd-analyze");
        Files.createSymbolicLink(rig.programs().folder().resolve("prefix"), Programs.INSTALLATION);
        String unit = Files.readString(Programs.INSTALLATION.resolve("tailraced.service"))
                .replace("/opt/tailrace", rig.programs().folder() + "/prefix");
        Path file = rig.programs().write("tailraced.service", unit);
        Child verdict = rig.programs().run("systemd-analyze", "verify", file.toString());
        assertThat(verdict.succeeded().err()).doesNotContain("tailraced");
    }

    private static void addConnector(Path tree, String connector, String jar) throws IOException {
        Files.createFile(Files.createDirectories(tree.resolve("plugins/" + connector + "/lib"))
                .resolve(jar));
    }

    private String install(Path tree, Path prefix) {
        return rig.programs()
                .run(tree + "/bin/tailrace-release", "install", prefix.toString())
                .succeeded()
                .out();
    }

    /** This code under another number, as a build that differs from the others. */
    private Path version(String number, String build) throws IOException {
        Path tree = rig.programs().folder().resolve(build);
        rig.programs().run("cp", "-RL", "my prefix/current", tree.toString()).succeeded();
        Files.writeString(tree.resolve("VERSION"), number);
        Files.writeString(tree.resolve("CHANGELOG.md"), build);
        try (var jar = FileSystems.newFileSystem(tree.resolve("lib/tailrace-control-" + Programs.version() + ".jar"))) {
            Path manifest = jar.getPath("META-INF/MANIFEST.MF");
            String field = "Implementation-Version: ";
            Files.writeString(manifest, Files.readString(manifest).replaceFirst(field + ".*", field + number));
        }
        return tree;
    }

    /** As systemd restarts it. */
    private void replaceDaemon() {
        site.daemon.process().signal(Signal.USR1);
        site.daemon.process().succeeded();
        site.daemon.start();
    }

    private AgentView awaitRows() {
        long before = inserts(site.await(name, AgentState.RUNNING));
        return site.await(name, view -> inserts(view) > before);
    }

    private static long inserts(AgentView view) {
        return view.tables().isEmpty() ? 0 : view.tables().get(0).inserts();
    }

    private static int id(byte[] key) {
        return TopicReader.json(key).path("id").asInt();
    }
}
