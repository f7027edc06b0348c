package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.BACKOFF;
import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.RUNNING;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.daemon.config.Configuration;
import dev.tailrace.daemon.process.Sweeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes under a supervisor that is cut off, loses its folder, or cannot launch or end them. */
class RecoveryTest {
    private static final String DEAF = """
            [a]
            program=sh
            args=-c 'trap "" TERM; exec sleep 100'
            stop_timeout=100ms
            auto_start=yes
            """;

    @TempDir
    Path folder;

    private StateDirectory state;
    private Supervisor supervisor;

    @AfterEach
    void stopAgents() throws Exception {
        supervisor.stopAll().get(1, MINUTES);
        cutOff();
    }

    @ParameterizedTest
    @CsvSource({"restart, no, true", "restart, no, false", "shutdown, yes, true", "shutdown, yes, false"})
    void anExitThatTheLastDaemonAskedForIsNotTheAgentsChoice(String command, String autoStart, boolean endsUnwatched)
            throws Exception {
        configure("""
                [a]
                type=engine
                program=sh
                args=-c 'trap "touch told; until [ -e go ]; do sleep 0.05; done; exit 0" TERM; sleep 100 & wait'
                auto_start=""" + autoStart);
        begin("state");
        supervisor.start("a", "test", List.of());
        long first = await("a", RUNNING).pid();
        if (command.equals("restart")) supervisor.restart("a", "test");
        else assertThat(supervisor.stopAll()).isNotDone();
        until(() -> Files.exists(folder.resolve("told")));
        cutOff();

        if (endsUnwatched) {
            Files.createFile(folder.resolve("go"));
            until(() -> Files.readString(folder.resolve("state/a.run")).contains("\nexit 0"));
        }
        begin("state");
        Files.writeString(folder.resolve("go"), "");
        until(() -> view("a").state() == RUNNING && view("a").pid() != first);
    }

    @Test
    void anAgentIsAdoptedThroughARepointedLinkAndUnderAnotherSpelling() throws Exception {
        configure(DEAF);
        Path link = Files.createSymbolicLink(folder.resolve("current"), Files.createDirectory(folder.resolve("one")));
        begin("current/state");
        long pid = await("a", RUNNING).pid();
        cutOff();
        begin("one/state");
        assertThat(await("a", RUNNING).pid()).isEqualTo(pid);
        cutOff();

        begin("current/state");
        await("a", RUNNING);
        Files.delete(link);
        Files.createSymbolicLink(link, Files.createDirectory(folder.resolve("two")));
        until(() -> Files.exists(folder.resolve("two/state/a.run")));
        cutOff();
        begin("current/state");
        assertThat(await("a", RUNNING).pid()).isEqualTo(pid);
    }

    @Test
    void nothingIsLaunchedBesideAProcessThatOutlivesKill() throws Exception {
        configure(DEAF);
        begin("state", new Sweeper(Duration.ofMillis(100), spared -> {}));
        long pid = await("a", RUNNING).pid();
        try {
            var stop = supervisor.stop("a", "test");
            Attempt start = supervisor.start("a", "test", List.of());
            assertThat(stop.get(1, MINUTES).good()).isFalse();
            assertThat(start.started().get(1, MINUTES).good()).isFalse();
            assertThat(await("a", FAILED).reason()).contains("KILL did not end", "" + pid);
            assertThat(supervisor.stop("a", "test").get(1, MINUTES).good()).isFalse();
            assertThat(supervisor.restart("a", "test").started().get(1, MINUTES).good())
                    .isFalse();
            cutOff();
            begin("state", new Sweeper(Duration.ofMillis(100), spared -> {}));
            assertThat(await("a", FAILED).reason()).contains("" + pid);
        } finally {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        }
        until(() -> supervisor.stop("a", "test").get(1, MINUTES).good());
    }

    @Test
    void aSweepOutlastsAFailure() throws Exception {
        configure(DEAF);
        var failed = new AtomicBoolean();
        begin("state", new Sweeper(Duration.ofSeconds(30), id -> {
            if (!failed.getAndSet(true)) throw new IllegalStateException("no file handle");
            ProcessHandle.of(id.pid()).ifPresent(ProcessHandle::destroyForcibly);
        }));
        await("a", RUNNING);
        assertThat(supervisor.stop("a", "test").get(1, MINUTES).good()).isTrue();
        assertThat(failed).isTrue();
    }

    @Test
    void autoStartWaitsForALateFolderButNotForAMissingProgram() throws Exception {
        configure("""
                [late]
                type=engine
                program=sleep
                args=100
                working_directory=mount
                auto_start=yes
                [missing]
                type=engine
                program=no-such-program
                auto_start=yes
                """);
        begin("state");
        assertThat(await("late", BACKOFF).reason()).contains("mount does not exist");
        assertThat(await("missing", FAILED).reason()).contains("no-such-program was not found");
        Files.createDirectory(folder.resolve("mount"));
        await("late", RUNNING);
    }

    @Test
    void aStopAndAHaltSurviveAReboot() throws Exception {
        configure(DEAF + """
                [halts]
                program=sh
                args=-c 'echo ran >> runs; exit 78'
                auto_start=yes
                [ends]
                program=sh
                args=-c 'echo ran >> ends'
                auto_start=yes
                """);
        begin("state");
        await("halts", FAILED);
        await("ends", AgentState.EXITED);
        await("a", RUNNING);
        supervisor.stop("a", "test").get(1, MINUTES);
        cutOff();
        String boot =
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        for (String name : List.of("halts", "ends")) {
            Path record = folder.resolve("state/" + name + ".run");
            Files.writeString(record, Files.readString(record).replace(boot, "an-earlier-boot"));
        }

        begin("state");
        until(() -> Files.readAllLines(folder.resolve("ends")).size() == 2);
        assertThat(view("a").state()).isEqualTo(STOPPED);
        assertThat(view("halts").reason()).startsWith("halted");
        assertThat(folder.resolve("runs")).hasContent("ran");
    }

    private void configure(String agents) throws IOException {
        Files.createFile(folder.resolve("acl.cfg"));
        Files.createFile(folder.resolve("nacl_auth_keys"));
        Files.writeString(folder.resolve("agents.cfg"), agents);
    }

    private void begin(String stateFolder) throws IOException {
        begin(stateFolder, new Sweeper());
    }

    private void begin(String stateFolder, Sweeper sweeper) throws IOException {
        state = new StateDirectory(folder.resolve(stateFolder));
        supervisor = new Supervisor(state, Clock.systemUTC(), sweeper);
        supervisor.begin(Configuration.read(folder).agents(), null);
    }

    private void cutOff() throws IOException {
        supervisor.close();
        state.close();
    }

    private AgentView view(String name) {
        return supervisor.views(List.of(name), agent -> true, false).get(0);
    }

    private AgentView await(String name, AgentState wanted) {
        return Awaitility.await().atMost(1, MINUTES).until(() -> view(name), view -> view.state() == wanted);
    }

    private static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(1, MINUTES).until(condition);
    }
}
