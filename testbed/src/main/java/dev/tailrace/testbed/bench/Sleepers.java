package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a supervisor's {@code sleep} agents in /proc, so that both are timed by what runs, not by what they say. */
final class Sleepers {
    /** The argument that tells this run's sleepers from any others. */
    final String seconds = Long.toString(1_000_000 + System.nanoTime() % 1_000_000);

    private final Set<Long> older = pids();

    /** Looks seldom at first, and reads no command line until enough processes exist, so as not to slow the launch that is being timed. */
    List<Long> awaitAll(int agents, int processesEach) {
        Wait.until("most of the agents' processes", () -> {
            Wait.pause(Duration.ofMillis(50));
            return newer(older).size() >= agents * processesEach * 3 / 4;
        });
        Wait.until("the agents' processes", () -> newer(older).size() >= agents * processesEach);
        var found = new AtomicReference<List<Long>>(List.of());
        Wait.until(
                "the agents",
                () -> found.updateAndGet(earlier -> among(newer(older))).size() == agents);
        return Objects.requireNonNull(found.get());
    }

    /** Kills one and returns how long its successor took. */
    Duration timeReplacement(long pid) {
        Set<Long> before = pids();
        long start = System.nanoTime();
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        while (among(newer(before)).isEmpty()) {
            if (System.nanoTime() - start > Wait.PATIENCE.toNanos()) throw new IllegalStateException("No restart.");
            Wait.pause(Duration.ofMillis(2));
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** A figure in kB, such as {@code VmRSS} of {@code status}, in MB. */
    static double megabytes(long pid, String file, String field) {
        return Unchecked.get(() -> Files.readAllLines(Path.of("/proc/" + pid, file))).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }

    private List<Long> among(Set<Long> pids) {
        return pids.stream().filter(this::isSleeper).sorted().toList();
    }

    private boolean isSleeper(long pid) {
        try {
            String command = Files.readString(Path.of("/proc/" + pid + "/cmdline"), StandardCharsets.ISO_8859_1);
            return command.endsWith("sleep\0" + seconds + "\0");
        } catch (IOException ended) {
            return false;
        }
    }

    private static Set<Long> newer(Set<Long> than) {
        Set<Long> now = pids();
        now.removeAll(than);
        return now;
    }

    private static Set<Long> pids() {
        return Stream.of(Objects.requireNonNull(new File("/proc").list()))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(Long::valueOf)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
