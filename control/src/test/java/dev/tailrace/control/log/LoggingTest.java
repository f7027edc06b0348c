package dev.tailrace.control.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

class LoggingTest {
    private static final Logger LOG = LoggerFactory.getLogger(LoggingTest.class);

    @TempDir
    Path folder;

    @Test
    void numberedLinesSurviveAHundredRotationsWhole() throws IOException {
        Path log = folder.resolve("a.log");
        var file = LogFile.fromEnvironment(new LogFile(log, 1024, 200).environment());
        Logging.toFile(file.orElseThrow(), false, Level.INFO);
        for (int i = 0; i < 3000; i++) LOG.info("line {}", i);

        assertThat(folder.resolve("a.log.100.gz")).exists();
        var lines = new ArrayList<>(Files.readAllLines(log));
        for (int age = 1; Files.exists(folder.resolve("a.log." + age + ".gz")); age++) {
            try (var in = new GZIPInputStream(Files.newInputStream(folder.resolve("a.log." + age + ".gz")))) {
                lines.addAll(0, new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        List<String> expected =
                IntStream.range(0, 3000).mapToObj(i -> "INFO line " + i).toList();
        assertThat(lines.stream().map(line -> line.split(" ", 2)[1]).toList()).isEqualTo(expected);
    }

    @Test
    void anyTextSurvivesAJsonLine() throws IOException {
        String text = "a \"b\" \\ \n{} \u001b[2J \u202e \u2028 größe 😀";
        String line = LogFormat.JSON.line(Instant.EPOCH, "INFO", text, "trace\n\tat");
        assertThat(line).hasLineCount(1).doesNotContain("\u001b", "\u202e");
        assertThat(Json.MAPPER.readTree(line).path("message").asText()).isEqualTo(text);
    }

    @Test
    void oldFilesAreDroppedByCount() {
        Logging.toFile(new LogFile(folder.resolve("a.log"), 10, 2), false, Level.INFO);
        for (int i = 0; i < 9; i++) LOG.info("line");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.log", "a.log.1.gz", "a.log.2.gz");
    }

    @Test
    void aFullDiskCostsOnlyItsLinesAndADeletedLogComesBack() throws IOException {
        Path log = Files.createSymbolicLink(folder.resolve("a.log"), Path.of("/dev/full"));
        Logging.toFile(new LogFile(log, 1024, 2), false, Level.INFO);
        LOG.info("lost");
        LOG.info("lost");
        Files.delete(log);
        LOG.info("kept\nINFO forged");
        assertThat(log).content().contains("2 lines were lost").endsWith("INFO kept\\nINFO forged\n");
    }
}
