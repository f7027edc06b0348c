package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.state.Checkpoint;
import dev.tailrace.publisher.state.State;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one connection to the point where it can stream: the only writer, at a checkpoint that the source can serve.
 * It outlives connections, as an override applies once and a publisher that was fenced must not fence back.
 */
public final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);

    private final PublisherConfig config;
    private final RunOptions options;
    private final String owner = ProcessHandle.current().pid() + "-" + UUID.randomUUID();
    private final Tenure tenure;
    private @Nullable Restart restart;
    private boolean confirmed;
    private boolean hasOwned;
    private boolean setUpAnew;

    Startup(PublisherConfig config, RunOptions options) {
        this.config = config;
        this.options = options;
        restart = options.restart();
        tenure = new Tenure(config.name());
    }

    boolean isDisplaced() {
        return tenure.isOver();
    }

    boolean hasOwned() {
        return hasOwned;
    }

    /** For {@code --restart=snapshot} on meeting a gap: the next connection gives the old log up. Works once. */
    boolean abandonLog() {
        if (options.restart() != Restart.SNAPSHOT || setUpAnew) return false;
        setUpAnew = true;
        restart = Restart.SNAPSHOT;
        return true;
    }

    /** Checks all that can be checked without making anything or disturbing anyone, and only then takes over. */
    State takeOver(Source source, Target target) {
        Finding.requireNoBlocker(source.checkServer());
        if (source instanceof HostedSource hosted) refuseWhatItLacks(hosted);
        Optional<Checkpoint> peeked = new State(target.peekState()).checkpoint();
        guard(peeked, source, target);
        if (restart == null)
            peeked.map(Checkpoint::position).map(source::decode).ifPresent(source::requireOwnHistory);
        Survey survey = source.survey();
        boolean firstStart = peeked.map(Checkpoint::position).isEmpty();
        if (firstStart) Finding.requireNoBlocker(survey.findings());
        Finding.requireNoBlocker(config.names().check(source, survey, firstStart));
        confirmOverride(source, peeked);

        tenure.requireLease(target);
        var state = new State(target.takeOver(config.tables().topics(survey.names())));
        guard(state.checkpoint(), source, target);
        tenure.requireLease(target);
        if (config.source().rangesShowKeys())
            state.withholdRanges(table -> config.tables().scope().rules(table).hidesAnything());
        String haltedAt = state.checkpoint().map(Checkpoint::haltedAt).orElse(null);
        if (options.skip() != null && !hasOwned && !options.skip().equals(haltedAt)) {
            throw Fault.halt(
                    "--skip=" + options.skip() + " is not the change that caused the last halt.",
                    haltedAt == null
                            ? "No change is holding this publisher up; start without --skip."
                            : "That one is at " + haltedAt + ".");
        }
        return state;
    }

    /** Settles the position, sets the source up if need be, and commits both with the list of tables. */
    Position settle(Source source, Target target, State state, TableBook book, Consumer<Survey> report) {
        String identity = source.identity();
        Optional<Checkpoint> stored =
                state.checkpoint().filter(checkpoint -> checkpoint.source().equals(identity));
        Optional<Position> resumed = stored.map(Checkpoint::position).map(source::decode);
        boolean reload =
                restart == Restart.SNAPSHOT || stored.map(Checkpoint::reload).orElse(false);
        Optional<Position> start = resumed;
        if (setUpAnew && restart != null) start = Optional.empty();
        else if (restart != null) start = restart.start(source, config, resumed);
        else if (stored.isEmpty() && config.takeOver()) start = Optional.of(inherited(source));

        if (start.isEmpty()) commit(target, state, new Checkpoint(identity, owner, null, reload, null));
        Position position = start.orElseGet(source::setUp);
        source.requireNoGap(position);
        boolean firstStart = resumed.isEmpty() && state.tables().isEmpty();
        if (source instanceof HostedSource hosted) {
            hosted.keepHistoryIn(state.history());
            position = reload || (firstStart && config.initialSnapshot())
                    ? hosted.loadingAll(position)
                    : hosted.withNewTables(position, book.moved(), config.initialSnapshot());
        }
        Survey survey = source.capture();
        report.accept(survey);
        book.reconcile(survey, !firstStart || config.initialSnapshot());
        if (reload) book.refreshAll();

        String haltedAt =
                start.equals(resumed) ? stored.map(Checkpoint::haltedAt).orElse(null) : null;
        // Without fencing, a writer that is still at work may be past the stored position, which must not be put back.
        // A load that is newly due is stored all the same, as the next start could not tell that it is.
        if (target.fences()
                || !start.equals(resumed)
                || (position.isLoading() && !resumed.equals(Optional.of(position)))) {
            commit(target, state, new Checkpoint(identity, owner, position.encode(), false, haltedAt));
            restart = null;
        }
        if (!reload) restart = null;
        return position;
    }

    /** The checkpoint for a later commit of this process. */
    Checkpoint advance(State state, Position position, @Nullable String haltedAt) {
        restart = null;
        hasOwned = true;
        return new Checkpoint(state.checkpoint().orElseThrow().source(), owner, position.encode(), false, haltedAt);
    }

    private void refuseWhatItLacks(HostedSource source) {
        if (options.untilCaughtUp() && !source.knowsWhenCaughtUp()) {
            throw Fault.halt("This connector does not tell when it has caught up.", "Run without --until-caught-up.");
        }
        if (restart == Restart.FROM_CONFIG
                || (restart == Restart.FROM_BEGINNING && source.oldest().isEmpty())) {
            throw Fault.halt(
                    "This connector cannot start at a chosen place in the log, as --restart=" + restart + " asks.",
                    "Use --restart=snapshot or --restart=from_end.");
        }
    }

    private Position inherited(Source source) {
        if (config.startPosition().isPresent())
            return Restart.FROM_CONFIG.start(source, config, Optional.empty()).orElseThrow();
        return source.oldest()
                .orElseThrow(() -> Gap.halt(
                        config.file() + ": [source] take_over=yes, but the source holds no position to take over."));
    }

    private void commit(Target target, State state, Checkpoint checkpoint) {
        state.commit(target, checkpoint);
        hasOwned = true;
    }

    private void guard(Optional<Checkpoint> stored, Source source, Target target) {
        if (hasOwned
                && target.fences()
                && stored.isPresent()
                && !stored.get().owner().equals(owner)) {
            throw tenure.lostTo(stored.get().owner());
        }
        if (restart == null) requireMatch(config, source, stored);
    }

    /** Halts unless the checkpoint and the source belong together, or neither knows of the other yet. */
    public static void requireMatch(PublisherConfig config, Source source, Optional<Checkpoint> stored) {
        if (stored.isPresent() && !stored.get().source().equals(source.identity())) {
            throw Fault.halt(
                    "The checkpoint of publisher %s belongs to %s, but the config names %s."
                            .formatted(config.name(), stored.get().source(), source.identity()),
                    "Give a copied config its own name=. If the database was replaced, start with --restart=snapshot --yes.");
        }
        Optional<String> bookmark = stored.isPresent() || config.takeOver() ? Optional.empty() : source.bookmark();
        if (bookmark.isPresent()) {
            throw Fault.halt(
                    "The source has %s, but %s has no checkpoint of publisher %s."
                            .formatted(bookmark.get(), config.target().label(), config.name()),
                    "If name= and [target] are right, start once with --restart=from_beginning to take it over.");
        }
    }

    private void confirmOverride(Source source, Optional<Checkpoint> stored) {
        if (restart == null || confirmed) return;
        Optional<String> skipped = restart.skipped(source, config, stored);
        if (skipped.isPresent()) {
            String consequence = "--restart=" + restart + " skips " + skipped.get() + ".";
            if (!options.confirm().test(consequence)) throw Fault.halt(consequence, "Add --yes if that is meant.");
            LOG.warn("{}", consequence);
        }
        confirmed = true;
    }
}
