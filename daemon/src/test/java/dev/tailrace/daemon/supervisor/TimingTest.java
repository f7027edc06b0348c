package dev.tailrace.daemon.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.daemon.config.Configuration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
    private static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void theFirstRestartIsAtOnceAndNoDelayPassesTheCap() {
        var streak = new FailureStreak();
        Duration cap = Duration.ofSeconds(30);
        assertThat(streak.nextDelay(true, cap)).isZero();
        assertThat(streak.nextDelay(true, cap).toMillis()).isBetween(125L, 250L);
        for (int i = 0; i < 6; i++) streak.nextDelay(true, cap);
        for (int i = 0; i < 1000; i++) assertThat(streak.nextDelay(true, cap)).isBetween(cap.dividedBy(2), cap);
        streak.reset();
        assertThat(streak.nextDelay(true, cap)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, -1})
    void aClockThatStepsByADayAtEachReadingMovesNoDeadline(long days, @TempDir Path folder) throws Exception {
        Files.createFile(folder.resolve("acl.cfg"));
        Files.createFile(folder.resolve("nacl_auth_keys"));
        Files.writeString(folder.resolve("agents.cfg"), """
                [deaf]
                program=sh
                args=-c 'trap "" TERM; exec sleep 100'
                stop_timeout=1s
                [flaky]
                program=false
                restart=always
                auto_start=yes
                """);
        try (var state = new StateDirectory(folder.resolve("state"));
                var supervisor = new Supervisor(state, new SteppingClock(days))) {
            try {
                long began = System.nanoTime();
                supervisor.begin(Configuration.read(folder).agents(), null);
                assertThat(supervisor
                                .start("deaf", "test", List.of())
                                .started()
                                .get(1, TimeUnit.MINUTES)
                                .good())
                        .isTrue();
                long stopping = System.nanoTime();
                assertThat(supervisor
                                .stop("deaf", "test")
                                .get(1, TimeUnit.MINUTES)
                                .ending()
                                .how())
                        .contains("ignored TERM");
                assertThat(Duration.ofNanos(System.nanoTime() - stopping))
                        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));

                AgentView flaky = await().atMost(Duration.ofMinutes(1))
                        .until(
                                () -> supervisor
                                        .views(List.of("flaky"), name -> true, false)
                                        .get(0),
                                view -> view.restarts() >= 4);
                // The shortest delays are 125 ms, doubling, so their number grows with the logarithm of the real time.
                assertThat(125L << (flaky.restarts() - 2))
                        .isLessThan(Duration.ofNanos(System.nanoTime() - began).toMillis());
                assertThat(flaky.health()).isEqualTo(Health.YELLOW);
                assertThat(Instant.parse(flaky.since()).isAfter(ORIGIN)).isEqualTo(days > 0);
            } finally {
                supervisor.stopAll().get(1, TimeUnit.MINUTES);
            }
        }
    }

    private static final class SteppingClock extends Clock {
        private final AtomicLong offset = new AtomicLong();
        private final long step;

        SteppingClock(long step) {
            this.step = step;
        }

        @Override
        public Instant instant() {
            return ORIGIN.plus(Duration.ofDays(offset.addAndGet(step)));
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
