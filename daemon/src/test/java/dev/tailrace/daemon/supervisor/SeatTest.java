package dev.tailrace.daemon.supervisor;

import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.daemon.cluster.ClusterView;
import dev.tailrace.daemon.cluster.Goal;
import dev.tailrace.daemon.cluster.Goal.Wish;
import dev.tailrace.daemon.cluster.Member;
import dev.tailrace.daemon.cluster.Placement;
import dev.tailrace.daemon.config.ClusterSettings;
import dev.tailrace.daemon.config.Configuration;
import dev.tailrace.daemon.process.Launcher;
import dev.tailrace.daemon.process.Sweeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A seat that is shown made-up views. Its member never joins, and its publisher halts at each launch. */
class SeatTest {
    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final Goal RUN = Goal.of(Wish.RUN, "started by one", null);
    private static final Goal LATER_RUN = Goal.of(Wish.RUN, "started by two", null);

    @TempDir
    Path folder;

    private final Loop loop = new Loop();
    private final Sweeper sweeper = new Sweeper();
    private final PublisherWatch.Probes probes = new PublisherWatch.Probes();
    private StateDirectory store;
    private Agent agent;
    private Seat seat;

    @BeforeEach
    void configure() throws IOException {
        for (String name : List.of("acl.cfg", "nacl_auth_keys", "a.cfg")) Files.createFile(folder.resolve(name));
        Path program = Files.writeString(folder.resolve("tailpub"), """
                #!/bin/sh
                [ "$1" = inspect ] || exit 78
                echo '{"health":"GREEN","retained_log_bytes":4096}'
                """);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        Files.writeString(folder.resolve("agents.cfg"), """
                [a]
                program=./tailpub
                args=run a.cfg
                red_after=1s
                """);
        store = new StateDirectory(folder.resolve("state"));
        store.save("a", SavedState.FRESH.havingPublished());
        startDaemon();
    }

    @AfterEach
    void close() throws IOException {
        loop.call(() -> {
            loop.close();
            return true;
        });
        probes.close();
        sweeper.close();
        store.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPublisherThatRunsNowhereIsMeasuredAndTurnsRed(boolean cutOff) {
        var unheard = new ClusterView("here", Duration.ZERO, null, Map.of(), Map.of(), System.nanoTime(), null);
        Supplier<ClusterView> nowhere = () -> cutOff ? unheard : view(Map.of(), List.of(), RUN);
        assertThat(show(nowhere.get()).health()).isEqualTo(Health.YELLOW);
        AgentView red = showUntil(nowhere, view -> view.health() == Health.RED && view.retainedLogBytes() != null);
        assertThat(red.retainedLogBytes()).isEqualTo(4096);
        assertThat(red.concerns().toString()).contains("has run nowhere");

        AgentView relieved = show(placedOn("there", RUN));
        assertThat(relieved.health()).isEqualTo(Health.GREEN);
        assertThat(relieved.retainedLogBytes()).isNull();
    }

    @Test
    void anUnsharedStopYieldsToALaterOrderEvenAfterAReboot() throws IOException {
        stopWhileCutOff();
        assertThat(show(placedOn("there", LATER_RUN)).state()).isEqualTo(STANDBY);
    }

    @Test
    void anUnsharedStopOutlastsTheOrderThatItFollowed() throws IOException {
        stopWhileCutOff();
        assertThat(show(placedOn("there", RUN)).state()).isEqualTo(STOPPED);
    }

    @Test
    void aStopFromBeforeItWasClusteredYieldsToNoOrder() {
        loop.call(() -> agent.stop("stopped by one"));
        assertThat(show(placedOn("there", RUN)).state()).isEqualTo(STOPPED);
    }

    @Test
    void aHostOnWhichItHaltsAtTheStartLeavesItToTheOthersUntilTheNextOrder() {
        AgentView declined = showUntil(() -> placedOn("here", RUN), view -> !seat.isFit());
        assertThat(declined.state()).isEqualTo(STANDBY);
        assertThat(declined.concerns().toString()).contains("could not start it", "status 78");
        show(placedOn("there", LATER_RUN));
        assertThat(loop.call(seat::isFit)).isTrue();
    }

    @Test
    void theLastHostThatCouldTakeItKeepsTheHalt() {
        assertHalts(() -> view(Map.of("a", "here"), List.of("a"), RUN));
    }

    @Test
    void aHaltThatAnswersAPersonsStartIsKept() {
        show(placedOn("here", Goal.of(Wish.STOP, "stopped by one", null)));
        assertHalts(() -> placedOn("here", RUN));
    }

    /** A halt is judged on the first view that was confirmed after it. */
    private void assertHalts(Supplier<ClusterView> cluster) {
        showUntil(cluster, view -> view.state() == FAILED);
        assertThat(show(cluster.get()).state()).isEqualTo(FAILED);
        assertThat(loop.call(seat::isFit)).isTrue();
    }

    private void stopWhileCutOff() throws IOException {
        show(placedOn("there", RUN));
        startDaemon();
        Attempt.Result result =
                loop.call(() -> agent.orderStop("stopped by one")).join();
        assertThat(result.ending().how()).isEqualTo("stopped on this host alone");
        startDaemon();
    }

    private void startDaemon() throws IOException {
        var spec = Configuration.read(folder).agents().get(0);
        var runner = new Runner(loop, new Launcher(store.path()), sweeper, Clock.systemUTC());
        var member = new Member(new ClusterSettings("test", "here", Duration.ZERO, Map.of()), view -> {});
        loop.call(() -> {
            if (seat != null) seat.vacate();
            var status = new AgentStatus(spec, new PublisherWatch(loop, probes), Clock.systemUTC());
            agent = new Agent(status, runner, store, loop.newTimer());
            seat = new Seat(agent, member, loop, store);
            status.seat = seat;
            return seat;
        });
    }

    private AgentView show(ClusterView view) {
        return loop.call(() -> {
            seat.reconcile(view);
            return agent.status().view(true, false, true);
        });
    }

    private AgentView showUntil(Supplier<ClusterView> cluster, Predicate<AgentView> test) {
        return Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> show(cluster.get()), test);
    }

    private static ClusterView placedOn(String host, Goal goal) {
        return view(Map.of("a", host), List.of(), goal);
    }

    private static ClusterView view(Map<String, String> hosts, List<String> sole, Goal goal) {
        var placement = new Placement(hosts, sole, List.of(), Map.of(), Map.of());
        return new ClusterView("here", TIMEOUT, placement, Map.of("a", goal), Map.of(), System.nanoTime(), null);
    }
}
