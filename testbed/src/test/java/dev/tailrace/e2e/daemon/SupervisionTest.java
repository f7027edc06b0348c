package dev.tailrace.e2e.daemon;

import static dev.tailrace.control.messages.AgentState.BACKOFF;
import static dev.tailrace.control.messages.AgentState.EXITED;
import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.RUNNING;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.control.messages.AgentState.STOPPING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SupervisionTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;

    @BeforeEach
    void prepare() {
        site = new Site(rig.programs());
    }

    @Test
    void noDescendantSurvivesAStopOrACrash() {
        site.addScript("forker", """
                sleep 1000 & echo $! >> pids
                (setsid sleep 1000 & echo $! >> pids)
                (env -i sleep 1000 & echo $! >> pids)
                env -i setsid sleep 1000 & [ -e stop ] && echo $! >> pids || kill $!
                wait""");
        site.daemon.start();
        site.order(Command.START, "forker");
        List<Long> crashed = site.awaitPids("pids", 3);
        assertThat(crashed).allMatch(Site::isAlive);
        Signal.KILL.send(site.awaitPid("forker"));
        assertThat(site.await("forker", FAILED).exitStatus()).isEqualTo(137);
        assertThat(crashed).noneMatch(Site::isAlive);

        site.writeProgram("stop", "");
        site.order(Command.START, "forker");
        List<Long> all = site.awaitPids("pids", 7);
        assertThat(all.subList(3, 7)).allMatch(Site::isAlive);
        site.order(Command.STOP, "forker");
        assertThat(all).noneMatch(Site::isAlive);
    }

    @Test
    void anAgentThatIgnoresTermIsNamedAndKilledAtTheDeadline() {
        site.addScript("deaf", "trap '' TERM; exec sleep 1000", "stop_timeout=3s", "auto_start=yes");
        site.addScript(
                "tidy", "trap 'sleep 0.5 && echo done > tidied; exit' TERM; sleep 1000 & wait", "auto_start=yes");
        site.daemon.start();
        long pid = site.awaitPid("deaf");
        site.awaitPid("tidy");
        Child stop = site.startTailmon("stop", "--all");
        site.await("deaf", view -> view.state() == STOPPING && view.reason().contains("sleep (pid " + pid + ")"));
        assertThat(stop.succeeded().out()).contains("ignored TERM, killed after 3 s");
        assertThat(Site.isAlive(pid)).isFalse();
        assertThat(site.read("tidied")).isEqualTo("done\n");
    }

    @Test
    void eachEndingLeadsWhereThePolicySays() {
        site.addScript("good", "exit 0", "type=engine", "auto_start=yes");
        site.addScript("bad", "echo 'no such table' >&2; exit 3");
        site.addScript("halt", "echo 'ask a person' >&2; exit 78", "restart=always", "auto_start=yes");
        site.addScript("again", "exit 0", "restart=always", "auto_start=yes");
        site.addScript(
                "flaky",
                "[ -e mended ] && exec sleep 1000; exit 1",
                "type=engine",
                "restart_delay_max=200ms",
                "red_after=1s",
                "auto_start=yes");
        site.daemon.addAgent("missing", "program=no-such-program", "auto_start=yes");
        site.daemon.start();

        assertThat(site.await("good", EXITED).health()).isEqualTo(Health.GREEN);
        assertThat(site.await("halt", FAILED).reason()).contains("halted", "ask a person");
        assertThat(site.view("halt").restarts()).isZero();
        assertThat(site.await("missing", FAILED).reason()).contains("no-such-program was not found");
        site.await("again", view -> view.restarts() >= 2);
        Child bad = site.tailmon("start", "bad", "--wait");
        assertThat(bad.exitStatus()).isEqualTo(1);
        assertThat(bad.err()).contains("exited with status 3", "no such table");
        assertThat(site.read("logs/audit.log")).contains("bad is FAILED").doesNotContain("no such table");

        site.await("flaky", view -> view.restarts() >= 10 && view.health() == Health.RED);
        site.writeProgram("mended", "");
        assertThat(site.await("flaky", RUNNING).lastError()).contains("status 1");
        assertThat(site.order(Command.INVENTORY).agents())
                .allMatch(view -> !view.reason().isBlank());
    }

    @Test
    void concurrentCommandsInEveryStateNeverMakeTwoInstances() throws Exception {
        site.addScript("one", """
                exec 7> instance; flock -n 7 || echo $$ >> doubled
                echo $$ >> launched
                [ -e status ] && exit "$(cat status)"
                trap 'sleep 0.2; exit' TERM
                sleep 1000 & wait""", "restart=on-failure", "stop_timeout=2s");
        site.daemon.start();
        var pool = Executors.newFixedThreadPool(21);
        rig.own(pool::shutdownNow);
        for (AgentState state : List.of(STOPPED, AgentState.STARTING, RUNNING, STOPPING, BACKOFF, EXITED, FAILED)) {
            site.order(Command.STOP, "one");
            String status = state == BACKOFF ? "1" : state == EXITED ? "0" : state == FAILED ? "78" : null;
            if (status != null) Files.writeString(site.path("status"), status);
            if (state != STOPPED) site.ask(site.owner, noWaiting(Command.START));
            if (state == STOPPING) site.ask(site.owner, noWaiting(Command.STOP));
            else if (state != AgentState.STARTING) site.await("one", state);
            Files.deleteIfExists(site.path("status"));
            var commands = new ArrayList<Callable<Reply>>();
            for (int i = 0; i < 20; i++) {
                Command command =
                        List.of(Command.RESTART, Command.STOP, Command.START).get(i % 3);
                commands.add(() -> site.ask(command, "one"));
            }
            for (var reply : pool.invokeAll(commands)) {
                assertThat(String.join(" ", reply.get().lines()))
                        .startsWith("one")
                        .doesNotContain("too long");
            }
        }
        site.order(Command.STOP, "one");
        assertThat(site.read("doubled")).isEmpty();
        assertThat(site.awaitPids("launched", 3)).noneMatch(Site::isAlive);
    }

    @Test
    void aReloadAppliesAllOrNothingAndLeavesRunningAgentsAlone() {
        site.daemon.addAgent("a", "program=sleep", "args=10001", "auto_start=yes");
        site.daemon.addAgent("b", "program=sleep", "args=10002", "auto_start=yes");
        site.daemon.addAgent("c", "program=sleep", "args=10003", "auto_start=yes");
        site.daemon.start();
        List<Long> pids = List.of(site.awaitPid("a"), site.awaitPid("b"), site.awaitPid("c"));
        site.edit("agents.cfg", text -> text.replace("10002", "20002").replace("[c]", "[d]"));

        site.append("acl.cfg", "bob=exce\n");
        Reply invalid = site.ask(Command.RELOAD);
        assertThat(invalid.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(invalid.lines().get(0)).contains("acl.cfg", "bob", "Did you mean exec?");
        site.edit("acl.cfg", text -> text.replace("bob=exce\n", ""));
        assertThat(site.tailmon("reload", "--dry-run").succeeded().out())
                .contains("Added: d.", "Changed: b.", "Removed: c.");
        assertThat(site.order(Command.INVENTORY).agents())
                .hasSize(3)
                .allMatch(view -> view.flags().isEmpty());

        site.daemon.process().signal(Signal.HUP);
        site.await("b", view -> !view.flags().isEmpty());
        site.awaitPid("d");
        assertThat(List.of(site.awaitPid("a"), site.awaitPid("b"), site.awaitPid("c")))
                .isEqualTo(pids);
        assertThat(site.view("c").flags()).containsExactly("removed from the config");

        site.shutDownKeepingAgents();
        site.daemon.start();
        assertThat(site.view("b").flags()).hasSize(1);
        assertThat(site.ask(Command.RESTART, "c").outcome()).isEqualTo(Outcome.FAILED);
        assertThat(site.view("c").pid()).isEqualTo(pids.get(2));
        site.order(Command.RESTART, "b");
        assertThat(Site.commandLine(site.awaitPid("b"))).endsWith("20002 ");
        assertThat(site.view("b").flags()).isEmpty();
        site.order(Command.STOP, "c");
        assertThat(site.order(Command.INVENTORY).agents())
                .extracting(AgentView::name)
                .containsExactly("a", "b", "d");
    }

    @Test
    void theNextDaemonAdoptsTheLivingAndLearnsHowTheDeadEnded() {
        site.addScript("lives", "until [ -e last ]; do sleep 0.1; done; exit 7", "auto_start=yes");
        site.addScript("halts", "until [ -e go ]; do sleep 0.1; done; exit 78", "type=engine", "auto_start=yes");
        site.addScript("stopped", "exec sleep 1000", "auto_start=yes");
        site.addScript("unwrapped", "exec sleep 1000", "type=engine", "auto_start=yes");
        site.daemon.start();
        long lives = site.awaitPid("lives");
        long halts = site.awaitPid("halts");
        long unwrapped = site.awaitPid("unwrapped");
        site.order(Command.STOP, "stopped");
        Child second = site.programs.run("tailraced", "-d", site.daemon.folder().toString(), "-s", "0");
        assertThat(second.err())
                .contains("Another tailraced (pid " + site.daemon.process().pid());

        site.daemon.process().kill();
        site.writeProgram("go", "");
        Signal.KILL.send(ProcessHandle.of(unwrapped)
                .flatMap(ProcessHandle::parent)
                .orElseThrow()
                .pid());
        Wait.until("the halt", () -> !Site.isAlive(halts));
        site.daemon.start();

        assertThat(site.awaitPid("lives")).isEqualTo(lives);
        assertThat(site.await("halts", FAILED).exitStatus()).isEqualTo(78);
        long replacement = site.awaitPid("unwrapped");
        assertThat(Site.isAlive(unwrapped)).isFalse();
        site.writeProgram("last", "");
        assertThat(site.await("lives", FAILED).exitStatus()).isEqualTo(7);

        assertThat(site.daemon.process().stop()).isZero();
        assertThat(Site.isAlive(replacement)).isFalse();
        site.daemon.start();
        site.awaitPid("unwrapped");
        assertThat(site.view("stopped").state()).isEqualTo(STOPPED);
        assertThat(site.view("halts").reason()).startsWith("halted");
        assertThat(site.read("logs/tailraced.log").split("halts is STARTING", -1))
                .hasSize(2);
    }

    @Test
    void aChangedStateDirectoryWaitsUntilNoAgentRuns() {
        site.daemon.addAgent("agent", "program=sleep", "args=1000", "auto_start=yes");
        site.daemon.start();
        long pid = site.awaitPid("agent");
        site.edit("agents.cfg", text -> "state_directory=elsewhere\n" + text);
        site.daemon.process().kill();

        site.daemon.start();
        assertThat(site.awaitPid("agent")).isEqualTo(pid);
        site.daemon.process().awaitOutput("The change to state_directory waits");
        site.daemon.process().stop();
        assertThat(Site.isAlive(pid)).isFalse();
        site.daemon.start();
        Wait.until(
                "a run in the new folder",
                () -> !site.read("elsewhere/agent.run").isEmpty());
    }

    @Test
    void aStrangerInTheRecordIsNeitherAdoptedNorSignalled() throws Exception {
        site.addScript("agent", "exec sleep 1000", "auto_start=yes");
        site.daemon.start();
        site.awaitPid("agent");
        String record = site.read("state/agent.run");
        site.daemon.process().stop();
        Child stranger = site.programs.start("sleep", "1000");
        String stat =
                Files.readString(Path.of("/proc/" + stranger.pid() + "/stat")).strip();
        Files.writeString(site.path("state/agent.run"), record.replaceAll("(?m)^(wrapper|program) .*", "$1 " + stat));

        site.daemon.start();
        assertThat(site.awaitPid("agent")).isNotEqualTo(stranger.pid());
        site.order(Command.STOP, "agent");
        assertThat(stranger.isAlive()).isTrue();
    }

    @Test
    void statusStaysTrueWhenTheFolderIsReplaced() throws Exception {
        site.daemon.addAgent("runs", "program=sleep", "args=1000", "auto_start=yes");
        site.daemon.addAgent("stopped", "program=sleep", "args=1000", "auto_start=yes");
        var pristine = site.programs.folder().resolve("pristine");
        site.programs
                .run("cp", "-a", site.daemon.folder().toString(), pristine.toString())
                .succeeded();
        site.daemon.start();
        long pid = site.awaitPid("runs");
        site.order(Command.STOP, "stopped");

        Files.move(site.daemon.folder(), site.programs.folder().resolve("old"));
        Files.move(pristine, site.daemon.folder());
        assertThat(site.view("runs").pid()).isEqualTo(pid);
        Wait.until("the state", () -> site.read("logs/tailraced.log").contains("was replaced"));
        site.daemon.process().kill();
        site.daemon.start();
        assertThat(site.awaitPid("runs")).isEqualTo(pid);
        assertThat(site.view("stopped").state()).isEqualTo(STOPPED);
    }

    private static Request noWaiting(Command command) {
        return new Request(command, List.of("one"), List.of(), null, 0, null, null, null);
    }
}
