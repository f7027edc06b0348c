package dev.tailrace.publisher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.control.text.Terminal;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.verify.Progress;
import dev.tailrace.publisher.verify.TableReport;
import dev.tailrace.publisher.verify.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailpub verify}. */
@Command(name = "verify", description = "Replay the topics and compare them with the tables. Exits 1 on a difference.")
public final class VerifyCommand implements Callable<Integer> {
    /** @param notes what keeps tables that the config names from being captured */
    private record Report(boolean match, List<TableReport> tables, List<String> notes) {}

    @Parameters(paramLabel = "FILE", description = "The publisher's config.")
    private Path file = Path.of("");

    @Option(names = "--table", paramLabel = "SCHEMA.TABLE", description = "Only this table. May be repeated.")
    private List<String> named = new ArrayList<>();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--repair", description = "Have the running publisher publish corrections, then compare again.")
    private boolean repair;

    @Option(
            names = "--max-keys",
            paramLabel = "N",
            description = "List at most N keys of each kind for a table. Default: ${DEFAULT-VALUE}.")
    private int maxKeys = 1000;

    @Override
    public Integer call() throws InterruptedException {
        PublisherConfig config = PublisherConfig.read(file);
        var progress = new Progress(line -> System.err.println(Text.printable(line)), Terminal.isPresent());
        var tables = new ArrayList<TableReport>();
        List<String> notes;
        try (Target target = config.target().connect();
                Source source = config.source().connect();
                var verifier = new Verifier(config, source, target, progress, maxKeys)) {
            if (source instanceof HostedSource) throw HostedSource.cannot("verify one");
            Survey survey = source.survey();
            notes = survey.findings().stream()
                    .filter(finding -> named.isEmpty() && finding.severity() != Finding.Severity.ADVICE)
                    .map(Finding::toString)
                    .toList();
            for (TableName table : choose(survey.names(), config)) {
                TableReport report = repair ? verifier.repair(table) : verifier.verify(table);
                if (!json) print(report);
                tables.add(report);
            }
        }
        boolean match = tables.stream().allMatch(table -> table.verdict() == TableReport.Verdict.MATCH);
        if (json) Dialogue.OUT.println(new String(Json.bytes(new Report(match, tables, notes)), UTF_8));
        else notes.forEach(Dialogue::say);
        Dialogue.OUT.flush();
        return match ? 0 : 1;
    }

    private List<TableName> choose(List<TableName> captured, PublisherConfig config) {
        List<String> names = captured.stream().map(TableName::toString).toList();
        for (String name : named) {
            if (names.contains(name)) continue;
            throw Fault.passing(
                    "Publisher " + config.name() + " captures no table " + name + ".",
                    "Write SCHEMA.TABLE." + Text.didYouMean(name, names),
                    null);
        }
        if (captured.isEmpty()) {
            throw Fault.passing(
                    "Publisher " + config.name() + " captures no table.", "Run tailpub check to see why.", null);
        }
        return captured.stream()
                .filter(table -> named.isEmpty() || named.contains(table.toString()))
                .toList();
    }

    private static void print(TableReport table) {
        String counts = String.format(
                Locale.ROOT,
                "%,d missing, %,d stale, %,d extra",
                table.missingCount(),
                table.staleCount(),
                table.extraCount());
        String read = String.format(Locale.ROOT, " (%,d rows, %,d messages)", table.rows(), table.messages());
        Dialogue.say(table.name()
                + switch (table.verdict()) {
                    case MATCH -> " matches " + table.topic() + read + ".";
                    case DIFFERENT -> " differs from " + table.topic() + ": " + counts + read + ".";
                    case LOADING -> " is not yet all in " + table.topic() + ": " + counts + read + ".";
                    case UNCHECKED -> " was not checked.";
                });
        print("missing", table.missing(), table.missingCount());
        print("stale", table.stale(), table.staleCount());
        print("extra", table.extra(), table.extraCount());
        if (table.changed() > 0) Dialogue.say("  " + table.changed() + " rows were written meanwhile, and not judged.");
        table.notes().forEach(note -> Dialogue.say("  " + note));
    }

    private static void print(String kind, List<Map<String, @Nullable Object>> keys, long count) {
        for (Map<String, @Nullable Object> key : keys) {
            Dialogue.say("  %-7s %s"
                    .formatted(
                            kind, key.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "))));
        }
        if (count > keys.size())
            Dialogue.say(String.format(Locale.ROOT, "  %-7s and %,d more", kind, count - keys.size()));
    }
}
