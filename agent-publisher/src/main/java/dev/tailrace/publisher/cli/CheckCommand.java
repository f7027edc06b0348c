package dev.tailrace.publisher.cli;

import dev.tailrace.control.Fault;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.CapturedTable;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.pipeline.Startup;
import dev.tailrace.publisher.state.Checkpoint;
import dev.tailrace.publisher.state.State;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tailpub check}. */
@Command(name = "check", description = "Report what would be published, and what is in the way. Changes nothing.")
public final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The publisher's config.")
    private Path file = Path.of("");

    private final List<Finding> findings = new ArrayList<>();
    private boolean unreachable;

    @Override
    public Integer call() {
        PublisherConfig config = PublisherConfig.read(file);
        try (Source source = config.source().connect()) {
            Dialogue.say("Source: " + source.identity());
            findings.addAll(source.checkServer());
            Survey survey = source.survey();
            Dialogue.say("Tables: "
                    + (source instanceof HostedSource
                            ? "named by the connector as it runs"
                            : survey.tables().size()));
            survey.tables().forEach(table -> Dialogue.say(describe(config, table)));
            findings.addAll(survey.findings());
            findings.addAll(config.names().check(source, survey, true));
            checkTarget(config, source, survey);
        }
        findings.sort(Comparator.comparing(Finding::severity).reversed());
        for (Finding finding : findings) {
            Dialogue.say(
                    (finding.severity() == Finding.Severity.BLOCKER ? "PROBLEM: " : "WARNING: ") + finding.problem());
            Dialogue.say("  " + finding.repair());
        }
        long problems = findings.stream()
                .filter(finding -> finding.severity() == Finding.Severity.BLOCKER)
                .count();
        Dialogue.say(problems == 0 ? "Ready to publish." : Text.count(problems, "problem") + " to mend.");
        return problems == 0 ? 0 : unreachable && problems == 1 ? 1 : Fault.EXIT_HALT;
    }

    private static String describe(PublisherConfig config, CapturedTable table) {
        List<String> configured = config.tables().scope().rules(table.name()).key();
        List<String> key = configured.isEmpty() ? table.key() : configured;
        return "  %s -> %s, %s"
                .formatted(
                        table.name(),
                        config.tables().route(table.name()).topic(),
                        key.isEmpty() ? "no key" : "key " + String.join(", ", key));
    }

    private void checkTarget(PublisherConfig config, Source source, Survey survey) {
        try (Target target = config.target().connect()) {
            findings.addAll(target.check(config.tables().topics(survey.names())));
            Optional<Checkpoint> stored = new State(target.peekState()).checkpoint();
            Startup.requireMatch(config, source, stored);
            Optional<Position> position = stored.map(Checkpoint::position).map(source::decode);
            Dialogue.say("Checkpoint: " + position.map(Position::toString).orElse("none yet"));
            position.ifPresent(peeked -> requireNoGap(source, target, peeked));
        } catch (Fault e) {
            unreachable = !e.needsPerson();
            findings.add(Finding.blocker(e.problem(), e.repair()));
        }
    }

    /** A running publisher moves the slot past a checkpoint that was read a moment ago, and stands for there being no gap. */
    private static void requireNoGap(Source source, Target target, Position peeked) {
        try {
            source.requireNoGap(peeked);
        } catch (Fault e) {
            Optional<Position> again = new State(target.peekState())
                    .checkpoint()
                    .map(Checkpoint::position)
                    .map(source::decode);
            if (again.equals(Optional.of(peeked))) throw e;
        }
    }
}
