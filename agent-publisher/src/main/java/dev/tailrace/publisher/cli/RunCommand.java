package dev.tailrace.publisher.cli;

import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.LinkServer;
import dev.tailrace.control.log.Logging;
import dev.tailrace.control.metrics.MetricsAddress;
import dev.tailrace.control.metrics.MetricsServer;
import dev.tailrace.control.metrics.Reading;
import dev.tailrace.control.text.Terminal;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.pipeline.Publisher;
import dev.tailrace.publisher.pipeline.Restart;
import dev.tailrace.publisher.pipeline.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailpub run}. */
@Command(name = "run", description = "Publish until stopped.")
public final class RunCommand implements Callable<Integer> {
    /** Less than a supervisor's usual patience. Nothing is lost by leaving a commit unfinished. */
    private static final long STOP_SECONDS = 5;

    @Parameters(paramLabel = "FILE", description = "The publisher's config.")
    private Path file = Path.of("");

    @Option(names = "--until-caught-up", description = "Exit once the snapshot and all earlier commits are published.")
    private boolean untilCaughtUp;

    @Option(
            names = "--restart",
            paramLabel = "MODE",
            description = "Start at ${COMPLETION-CANDIDATES}, not at the checkpoint.")
    private @Nullable Restart restart;

    @Option(names = "--skip", paramLabel = "POSITION", description = "Pass the one change that caused the last halt.")
    private @Nullable String skip;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before an override skips changes.")
    private boolean yes;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PublisherConfig config = PublisherConfig.read(file);
        config.logFormat().ifPresent(Logging::use);
        var publisher = new Publisher(
                config, new RunOptions(untilCaughtUp, restart, skipped -> yes || Dialogue.confirms(skipped), skip));
        var ended = new CountDownLatch(1);
        var onSignal = new Thread(() -> stop(publisher, ended), "stop");
        Runtime.getRuntime().addShutdownHook(onSignal);
        String daemonSocket = System.getenv(AgentLink.VARIABLE);
        MetricsAddress address = config.metrics().orElse(null);
        try (var metrics = address == null
                        ? null
                        : new MetricsServer(address).serve(() -> List.of(Reading.of(publisher.status())));
                var forTools = new LinkServer(config.linkSocket(), publisher::answer);
                var forDaemon = daemonSocket == null ? null : new LinkServer(Path.of(daemonSocket), publisher::answer);
                var progress = Terminal.isPresent() ? new LoadTicker(publisher) : null) {
            return publisher.run() || !untilCaughtUp ? 0 : 1;
        } finally {
            ended.countDown();
        }
    }

    /** A signal is the ordinary way to end a publisher, so its status is 0 unless it had a goal to reach. */
    private void stop(Publisher publisher, CountDownLatch ended) {
        if (ended.getCount() == 0) return;
        publisher.stop();
        try {
            ended.await(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(untilCaughtUp ? 1 : 0);
    }
}
