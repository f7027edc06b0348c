package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.state.Checkpoint;
import java.util.Locale;
import java.util.Optional;

/** An override of where one start begins. */
public enum Restart {
    /** The oldest change that the source still holds. */
    FROM_BEGINNING,
    FROM_END,
    /** The config's {@code start_position}. */
    FROM_CONFIG,
    /** Loads every table anew; the stream goes on from the checkpoint if it can. */
    SNAPSHOT;

    /** Where the stream would begin; nowhere if the source has to be set up anew. */
    Optional<Position> start(Source source, PublisherConfig config, Optional<Position> checkpoint) {
        Optional<Position> oldest = source.oldest();
        return switch (this) {
            case FROM_BEGINNING -> oldest;
            case FROM_END -> Optional.empty();
            case FROM_CONFIG -> Optional.of(configured(source, config, oldest));
            case SNAPSHOT -> checkpoint.or(() -> oldest);
        };
    }

    /** The changes that this override would pass over, in words. */
    public Optional<String> skipped(Source source, PublisherConfig config, Optional<Checkpoint> stored) {
        if (stored.isPresent() && !stored.get().source().equals(source.identity())) {
            return Optional.of("all changes of " + stored.get().source() + " after the checkpoint");
        }
        if (this == SNAPSHOT) return Optional.empty();
        Optional<Position> from =
                stored.map(Checkpoint::position).map(source::decode).or(source::oldest);
        Position to = start(source, config, from).orElseGet(source::now);
        return from.filter(position -> !position.covers(to))
                .map(position -> "the changes from " + position + " to " + to
                        + (source instanceof HostedSource
                                ? ""
                                : " (" + Text.size(position.bytesBefore(to)) + " of log)"));
    }

    private static Position configured(Source source, PublisherConfig config, Optional<Position> oldest) {
        Position start = source.parse(config.startPosition()
                .orElseThrow(() -> Fault.halt(
                        config.file() + ": [source] start_position is missing.",
                        "Set it to the position at which --restart=from_config starts.")));
        Position end = source.now();
        if (oldest.isPresent() && start.covers(oldest.get()) && end.covers(start)) return start;
        throw Fault.halt(
                "%s: [source] start_position=%s is not in the log that the source holds for this publisher (%s)."
                        .formatted(
                                config.file(),
                                start,
                                oldest.map(first -> first + " to " + end).orElse("none")),
                "Choose a position in that range, or start with --restart=snapshot.");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
