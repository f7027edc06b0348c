package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.Command;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.Wait;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The two command lines as people use them. */
class OperatorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sqdataFilesAndCommandsWorkUnchanged() throws Exception {
        Programs programs = rig.programs();
        programs.setEnvironment("LC_ALL", "C");
        programs.run("tailmon", "keygen").succeeded();
        Path home = programs.folder();
        int port = Ports.free();
        programs.write("var/nacl_auth_keys", Files.readString(home.resolve(".nacl/id_nacl.pub")));
        programs.write("var/cfg/acl.cfg", "allow_guest=no\nguest_acl=none\n[groups]\nadmin=ann\n[acls]\nadmin=admin\n");
        programs.write("données/keep", "");
        programs.write("var/cfg/sqdagents.cfg", """
                \uFEFFacl=acl.cfg
                service=%d
                message_file=..\\logs\\daemon.log
                -- the capture
                [db2cdc]
                type=capture
                cab=db2cdc.cab
                [ENGINE_1]
                  Type = Engine
                program=sh
                args=-c 'echo "$0|$1|$LC_ALL"; echo to-stderr >&2; exec sleep 1000' "two é" $HOME;*
                working_directory=%s/données
                message=/tmp/
                stdout_file=engine.rpt
                report=engine.rpt
                auto_start=NO
                """.formatted(port, home).replace("\n", "\r\n"));
        assertThat(programs.run("tailraced", "-d", "var", "--check").succeeded().out())
                .contains("still need sqdaemon", "db2cdc", "Engines restart by themselves", "listen=");
        Child daemon = programs.start("tailraced", "-d", "var").awaitOutput("is listening");
        String sqdmon = Files.createSymbolicLink(home.resolve("sqdmon"), Programs.INSTALLATION.resolve("bin/tailmon"))
                .toString();

        programs.run(sqdmon, "start", "//localhost/ENGINE_1", "--service=" + port, "--identity=.nacl/id_nacl")
                .succeeded();
        assertThat(home.resolve("données/engine.rpt")).hasContent("two é|$HOME;*|C\nto-stderr");
        assertThat(programs.run(sqdmon, "inventory", "-s", "" + port)
                        .succeeded()
                        .out())
                .containsPattern("db2cdc +capture +STOPPED .* needs sqdaemon\nENGINE_1 +engine +RUNNING")
                .doesNotContain("\u001b");
        programs.run(sqdmon, "shutdown", "-s", "" + port).succeeded();
        daemon.succeeded();
        assertThat(home.resolve("var/logs/daemon.log")).content().contains("ENGINE_1 is STOPPED");
        assertThat(programs.run(sqdmon, "inventory", "-s", "" + port).exitStatus())
                .isEqualTo(3);
    }

    @Test
    void aDaemonUnderNohupHearsSignalsKeepsSecretsAndDoublesNoAgent() throws Exception {
        var site = new Site(rig.programs());
        String secret = "planted-Zq81";
        site.addScript("one", "echo \"$TOKEN\" > seen; exec sleep 1000", "env.TOKEN=" + secret);
        site.addScript("two", "[ -e broken ] && exit 1; exec sleep 1000", "env.TOKEN=" + secret, "type=engine");
        site.edit("agents.cfg", text -> "message_level=8\n" + text);
        site.addKey("bob");
        assertThat(site.programs
                        .run("tailraced", "-d", "daemon", "revoke", "bob")
                        .succeeded()
                        .out())
                .contains("No running daemon was told");
        Child daemon = site.programs
                .start("sh", "-c", "trap '' TERM; exec nohup tailraced -d daemon -s " + site.daemon.port())
                .awaitOutput("is listening");

        site.tailmon("start", "--all").succeeded();
        List<Long> first = List.of(site.awaitPid("one"), site.awaitPid("two"));
        assertThat(site.tailmon("restart", "--all").succeeded().out()).contains("one is RUNNING", "two is RUNNING");
        assertThat(first).noneMatch(Site::isAlive);
        assertThat(site.read("seen")).isEqualTo(secret + "\n");
        assertThat(ProcessHandle.allProcesses().map(process -> Site.commandLine(process.pid())))
                .noneMatch(line -> line.contains(secret));

        Signal.HUP.send(site.awaitPid("one"));
        assertThat(site.await("one", AgentState.FAILED).reason()).contains("SIGHUP");
        site.order(Command.STOP, "one");
        site.writeProgram("broken", "");
        Signal.TERM.send(site.awaitPid("two"));
        site.await("two", view -> view.restarts() >= 2 && view.health() == Health.YELLOW);
        Child status = site.tailmon("status");
        assertThat(status.exitStatus()).isEqualTo(1);
        assertThat(status.out()).startsWith("YELLOW: ").contains("two is");

        site.edit("agents.cfg", text -> "state_directory=elsewhere\n" + text.replace(secret, secret + "-new"));
        String plan = site.order(Command.RELOAD).toString();
        assertThat(plan).contains("without --keep-agents");
        daemon.signal(Signal.HUP);
        Wait.until("the reload", () -> site.read("logs/audit.log").contains("SIGHUP\""));

        assertThat(List.of(
                        plan,
                        "" + site.order(Command.DISPLAY, "*"),
                        "" + site.order(Command.LOGS, "two"),
                        daemon.out(),
                        daemon.err()))
                .noneMatch(text -> text.contains(secret));
        assertThat(site.programs
                        .run("grep", "-r", secret, "daemon/logs", "daemon/state")
                        .exitStatus())
                .isEqualTo(1);
        assertThat(daemon.stop()).isZero();
    }

    @Test
    void logsAreReadFollowedAndRotatedAndStayText() {
        var site = new Site(rig.programs());
        site.append("agents.cfg", "log_size=1kB\n");
        site.addScript("talker", "seq 1000; printf '\\033[2Jend\\n'; until [ -e go ]; do sleep 0.1; done; echo later");
        site.daemon.start();
        Child watch = site.startTailmon("inventory", "--watch").awaitOutput("STOPPED");
        site.order(Command.START, "talker");
        watch.awaitOutput("RUNNING");
        assertThat(site.tailmon("logs", "talker", "-n", "3").out()).isEqualTo("999\n1000\n\\u001b[2Jend\n");
        Child follower = site.startTailmon("logs", "talker", "-f", "-n", "1").awaitOutput("end");
        site.writeProgram("go", "");
        follower.awaitOutput("later");
        site.await("talker", view -> view.pid() == null);

        site.tailmon("start", "talk*", "--wait").succeeded();
        follower.await("the second run", () -> follower.out().lines().count() == 2 + 1002);
        assertThat(site.read("logs/agents/talker.out.1")).isEqualTo(site.read("logs/agents/talker.out"));
        assertThat(site.tailmon("status").succeeded().out()).isEqualTo("GREEN: 1 exited\n");
    }

    @Test
    void mistakesAreNamedAndATerminalGetsColour() throws Exception {
        var site = new Site(rig.programs());
        site.addScript("nightly", "touch ran; exit 3", "auto_start=yes");
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Child refused = site.programs.run("tailraced", "-d", "daemon", "-s", "" + taken.getLocalPort());
            assertThat(refused.err()).hasLineCount(1).contains("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
            assertThat(site.path("ran")).doesNotExist();
        }
        site.daemon.start();
        site.await("nightly", view -> view.exitStatus() != null);

        assertThat(site.tailmon("stop", "nigthly").err()).contains("Did you mean nightly?");
        Child misuse = site.tailmon("stpo", "nightly");
        assertThat(misuse.exitStatus()).isEqualTo(2);
        assertThat(misuse.err()).contains("Did you mean stop?");
        Child status = site.tailmon("status");
        assertThat(status.exitStatus()).isEqualTo(1);
        assertThat(status.out()).hasLineCount(1).startsWith("RED: 1 failed; nightly");

        String port = "-s " + site.daemon.port();
        String onTerminal = "env -u NO_COLOR TERM=xterm tailmon inventory " + port;
        assertThat(site.programs.run("script", "-qc", onTerminal, "/dev/null").out())
                .contains("\u001b[31mRED");
        String complete = "source <(tailmon completion); COMP_WORDS=(tailmon stop " + port + " ni); COMP_CWORD=4;"
                + " COMP_LINE=${COMP_WORDS[*]}; _tailmon; echo \"${COMPREPLY[@]}\"";
        assertThat(site.programs.run("bash", "-c", complete).out()).isEqualTo("nightly\n");
    }
}
