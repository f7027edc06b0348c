package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Usage;
import dev.tailrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * The figures of one run. One that was not measured is NaN.
 *
 * @param rowsPerSecond from the first record in Kafka to the last
 * @param firstSeconds from the start of the process to the first record
 * @param seconds from the start of the process to the last record
 */
record Result(double rowsPerSecond, double firstSeconds, double seconds, double cpuSeconds, double peakMegabytes) {
    static final String HEADING =
            "  %-36s %10s %9s %9s %9s %9s".formatted("", "rows/s", "first s", "total s", "CPU s", "RSS MB");

    Result(double rowsPerSecond, double seconds, double cpuSeconds, double peakMegabytes) {
        this(rowsPerSecond, Double.NaN, seconds, cpuSeconds, peakMegabytes);
    }

    /** Waits for the success of a program that was just started. */
    static Result ofWholeLife(Child program, int rows) {
        var usage = new Usage();
        long startNanos = System.nanoTime();
        Wait.until("the end of the run", Duration.ofHours(1), () -> {
            usage.sample(program.pid());
            return !program.isAlive();
        });
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        requireUndisturbed(program.succeeded());
        return new Result(rows / seconds, seconds, usage.cpuSeconds(), usage.peakMegabytes());
    }

    /** A publisher recovers by itself, so a fault would otherwise show only as a slightly worse figure. */
    static void requireUndisturbed(Child program) {
        if (program.err().contains(" Reconnecting."))
            throw new IllegalStateException("A run with no faults reconnected: " + program);
    }

    static Result median(List<Result> runs) {
        return new Result(
                median(runs, Result::rowsPerSecond),
                median(runs, Result::firstSeconds),
                median(runs, Result::seconds),
                median(runs, Result::cpuSeconds),
                median(runs, Result::peakMegabytes));
    }

    String line(String title) {
        return format("  %-36s %,10.0f %9.2f %9.1f %9.1f %,9.0f", title);
    }

    String ratios(String title, Result base) {
        return new Result(
                        rowsPerSecond / base.rowsPerSecond,
                        firstSeconds / base.firstSeconds,
                        seconds / base.seconds,
                        cpuSeconds / base.cpuSeconds,
                        peakMegabytes / base.peakMegabytes)
                .format("  %-36s %9.2fx %8.2fx %8.2fx %8.3fx %8.3fx", title);
    }

    private String format(String pattern, String title) {
        return String.format(
                        Locale.ROOT, pattern, title, rowsPerSecond, firstSeconds, seconds, cpuSeconds, peakMegabytes)
                .replace("NaNx", "    ")
                .replace("NaN", "   ");
    }

    private static double median(List<Result> runs, ToDoubleFunction<Result> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
