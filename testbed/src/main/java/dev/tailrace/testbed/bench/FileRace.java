package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/** A backlog to files, against the same to Kafka. Files carry no stamps, so each run is timed from start to exit. */
final class FileRace implements BenchCase {
    private final Workload workload = PostgresShape.ORDERS;

    /** @param directory null for Kafka */
    private record Turn(
            String title, PublisherFile config, @Nullable Path directory) {}

    @Override
    public String name() {
        return "files";
    }

    @Override
    public String description() {
        return "the backlog to Avro and JSON files, against Kafka; rows/s includes the start";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        try (Database database = workload.create(servers, plan.rows());
                var programs = new Programs()) {
            var turns = new ArrayList<Turn>();
            for (int run = 1; run <= plan.runs(); run++) {
                String name = database.name() + "_" + run;
                for (String encoding : List.of("avro", "json")) {
                    Path directory = programs.folder().resolve(name + encoding);
                    var config = new PublisherFile(programs.folder(), name + encoding, database, directory);
                    turns.add(new Turn(encoding + " files", config.set("format", "encoding", encoding), directory));
                }
                turns.add(
                        new Turn("Kafka", new PublisherFile(programs.folder(), name, database, servers.kafka()), null));
            }
            for (Turn turn : turns) {
                TailraceContender.apply(plan.overrides(), turn.config);
                catchUp(programs, turn).succeeded();
            }
            workload.load(database, plan.rows());
            System.out.println(Result.HEADING);
            var results = new LinkedHashMap<String, List<Result>>();
            for (Turn turn : turns) {
                Result result = Result.ofWholeLife(catchUp(programs, turn), plan.rows());
                long count = Unchecked.get(() -> count(turn, servers.kafka()));
                if (count != plan.rows()) throw new IllegalStateException(turn.title + " has " + count + " messages.");
                results.computeIfAbsent(turn.title, title -> new ArrayList<>()).add(result);
                System.out.println(result.line(turn.title));
            }
            Race.summarise(results);
        }
    }

    private static Child catchUp(Programs programs, Turn turn) {
        return programs.start("tailpub", "run", turn.config.save(), "--until-caught-up");
    }

    private long count(Turn turn, KafkaBroker broker) throws IOException {
        String topic = turn.config.topic(workload.tables().get(0));
        var count = new AtomicLong();
        if (turn.directory == null) {
            try (var reader = new TopicReader(broker, topic)) {
                reader.drainSettled(record -> count.incrementAndGet());
            }
            return count.get();
        }
        try (Stream<Path> files = Files.list(turn.directory.resolve(topic))) {
            for (Path file : files.toList()) {
                count.addAndGet(count(file));
                Files.delete(file);
            }
        }
        return count.get();
    }

    private static long count(Path file) throws IOException {
        if (file.toString().endsWith(".jsonl")) {
            try (Stream<String> lines = Files.lines(file)) {
                return lines.count();
            }
        }
        long count = 0;
        try (var reader = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
            for (; reader.hasNext(); reader.nextBlock()) count += reader.getBlockCount();
        }
        return count;
    }
}
