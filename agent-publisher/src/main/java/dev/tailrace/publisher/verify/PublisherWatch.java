package dev.tailrace.publisher.verify;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.LinkReply;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.replay.KeySet;
import dev.tailrace.publisher.state.Checkpoint;
import dev.tailrace.publisher.state.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the publisher from outside: by its stored state, and by its agent link where that is within reach. */
final class PublisherWatch {
    /** The stored state, and why it does not hold all the changes that were waited for, if it does not. */
    record Standing(State state, Optional<String> shortfall) {}

    private static final Duration LINK_TIMEOUT = Duration.ofSeconds(30);
    private static final long POLL_MILLIS = 100;

    /** An idle publisher checkpoints every second, and one that lost its connection retries within this. */
    private static final Duration SILENCE_OF_THE_DEAD = Duration.ofSeconds(3);

    private static final Duration SILENCE_OF_THE_STUCK = Duration.ofSeconds(40);

    private final PublisherConfig config;
    private final Source source;
    private final Target target;
    private final Progress progress;
    private @Nullable Checkpoint lastSeen;

    /** When that checkpoint was first found behind. Until then the publisher may have had no reason to move it. */
    private @Nullable Long behindSinceNanos;

    PublisherWatch(PublisherConfig config, Source source, Target target, Progress progress) {
        this.config = config;
        this.source = source;
        this.target = target;
        this.progress = progress;
    }

    State state() {
        var state = new State(target.peekState());
        Checkpoint checkpoint = state.checkpoint()
                .filter(stored -> stored.position() != null)
                .orElseThrow(() -> Fault.passing(
                        "Publisher " + config.name() + " has not published anything yet.", "Run it first.", null));
        if (!checkpoint.equals(lastSeen)) behindSinceNanos = null;
        lastSeen = checkpoint;
        return state;
    }

    /** Waits until all that the source has committed by now is in the target, for as long as the publisher gets on. */
    Standing awaitCaughtUp() throws InterruptedException {
        Position goal = source.now();
        while (true) {
            State state = state();
            Position reached =
                    source.decode(requireNonNull(requireNonNull(lastSeen).position()));
            if (reached.covers(goal)) return new Standing(state, Optional.empty());
            if (behindSinceNanos == null) behindSinceNanos = System.nanoTime();
            String lag = Text.size(reached.bytesBefore(goal)) + " of log behind";
            Optional<PublisherStatus> status = status();
            Optional<Boolean> running = status.isPresent() ? Optional.of(true) : source.isBeingRead();
            if (System.nanoTime() - behindSinceNanos > patience(running).toNanos()) {
                String activity =
                        status.map(known -> " (" + known.activity() + ")").orElse("");
                String condition = running.orElse(false) ? "makes no progress" + activity : "is not running";
                return new Standing(
                        state,
                        Optional.of("The publisher " + condition + " and is " + lag
                                + ": any change that it has yet to publish shows as a difference."));
            }
            progress.waiting("Waiting for the publisher, which is " + lag + ".");
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Has the publisher mend these rows, or refresh the table if they are too many, and waits for the end of it. */
    LinkReply repair(TableName table, KeySet keys) throws InterruptedException {
        try {
            LinkReply reply = keys.hasOverflowed()
                    ? ask(LinkRequest.of(LinkRequest.Action.REFRESH, table.toString()))
                    : send(table, keys);
            while (reply.done()) {
                Optional<PublisherStatus.Load> load = requireNonNull(askStatus().status()).tables().stream()
                        .filter(listed -> listed.name().equals(table.toString()))
                        .findFirst()
                        .map(PublisherStatus.Table::load);
                if (load.isEmpty()) break;
                progress.working(load.get().kind(), table, load::get);
                Thread.sleep(POLL_MILLIS);
            }
            return reply;
        } catch (IOException e) {
            return LinkReply.refused("No publisher of " + config.file()
                    + " answers on this machine. Start it, and run this as its user.");
        }
    }

    /** Inside a large transaction, a publisher that is at work may not checkpoint for a whole batch. */
    private Duration patience(Optional<Boolean> running) {
        if (running.equals(Optional.of(false))) return SILENCE_OF_THE_DEAD;
        return target.longestBatch().plus(running.isPresent() ? SILENCE_OF_THE_STUCK : SILENCE_OF_THE_DEAD);
    }

    private LinkReply send(TableName table, KeySet keys) throws IOException {
        Path file = Files.createTempFile(requireNonNull(config.linkSocket().getParent()), "repair-", ".keys");
        try {
            keys.write(file);
            return ask(LinkRequest.repair(table.toString(), file));
        } finally {
            Files.delete(file);
        }
    }

    private Optional<PublisherStatus> status() {
        try {
            return Optional.ofNullable(askStatus().status());
        } catch (IOException nobodyListens) {
            return Optional.empty();
        }
    }

    private LinkReply askStatus() throws IOException {
        return ask(LinkRequest.of(LinkRequest.Action.STATUS, null));
    }

    private LinkReply ask(LinkRequest request) throws IOException {
        return AgentLink.ask(config.linkSocket(), request, LINK_TIMEOUT);
    }
}
