package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.daemon.process.LogTail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param how a phrase such as "exited with status 3"
 * @param problem what a publisher reported, or why nothing could be launched
 * @param output the last lines of its errors, which only those who may read its logs get to see
 */
public record Ending(
        @Nullable Integer status,
        String how,
        @Nullable String problem,
        @Nullable String repair,
        List<String> output) {
    private static final int OUTPUT_LINES = 5;
    private static final int MAX_LINE_CHARS = 500;
    /** A shell reports death by a signal as 128 plus its number. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(129, "HUP", 130, "INT", 134, "ABRT", 137, "KILL", 139, "SEGV", 141, "PIPE", 143, "TERM");

    static Ending of(String how) {
        return new Ending(null, how, null, null, List.of());
    }

    static Ending unlaunched(Fault fault) {
        return new Ending(null, "not launched", fault.problem(), fault.repair(), List.of());
    }

    /** As another host told of it. */
    static Ending reported(@Nullable Integer status, String how, @Nullable ExitReport report) {
        if (report == null) return of(how);
        return new Ending(status, how, report.problem(), report.repair().isEmpty() ? null : report.repair(), List.of());
    }

    /** Takes the cause from the exit report if there is one, and otherwise from what this run wrote to stderr. */
    static Ending exited(int status, Path reportFile, @Nullable Path stderr, long stderrOffset) {
        String how = "exited with status " + status;
        if (SIGNALS.containsKey(status)) how += " (SIG" + SIGNALS.get(status) + ")";
        if (status == 0) return new Ending(status, how, null, null, List.of());
        ExitReport report = readReport(reportFile).orElse(null);
        if (report != null) return new Ending(status, how, report.problem(), report.repair(), List.of());
        // What a program last wrote says nothing about why somebody killed it.
        if (stderr == null || status == 137 || status == 143) return new Ending(status, how, null, null, List.of());
        List<String> output = new LogTail(stderr)
                .last(OUTPUT_LINES, stderrOffset).stream()
                        .filter(line -> !line.isBlank())
                        .map(line -> line.substring(0, Math.min(line.length(), MAX_LINE_CHARS)))
                        .toList();
        return new Ending(status, how, null, null, output);
    }

    static Optional<ExitReport> readReport(Path file) {
        try {
            return Optional.of(Wire.read(Files.readAllBytes(file), ExitReport.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    boolean isGood() {
        return status != null && status == 0;
    }

    boolean isHalt() {
        return status != null && status == Fault.EXIT_HALT;
    }

    /** The phrase with its cause. */
    public String explain(boolean withOutput) {
        if (problem != null) return how + ": " + problem;
        return withOutput && !output.isEmpty() ? how + ": " + String.join(" | ", output) : how;
    }
}
