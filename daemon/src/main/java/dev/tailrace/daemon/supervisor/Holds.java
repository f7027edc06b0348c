package dev.tailrace.daemon.supervisor;

import dev.tailrace.daemon.supervisor.SavedState.Hold;
import org.jspecify.annotations.Nullable;

/** One agent's {@link SavedState}. Each change is stored before it is acted on. */
final class Holds {
    private final StateDirectory store;
    private final String agent;
    private SavedState saved;

    Holds(StateDirectory store, String agent) {
        this.store = store;
        this.agent = agent;
        saved = store.load(agent);
    }

    SavedState saved() {
        return saved;
    }

    boolean is(Hold hold) {
        return saved.hold() == hold;
    }

    boolean isOnDisk() {
        return store.isSaved(agent);
    }

    void hold(Hold hold, String reason, @Nullable Ending lastFailure) {
        save(saved.holding(hold, reason, lastFailure));
    }

    void release() {
        save(saved.released());
    }

    void notePublished() {
        save(saved.havingPublished());
    }

    void noteShared() {
        save(saved.havingShared());
    }

    void noteGoal(String id) {
        save(saved.knowing(id));
    }

    private void save(SavedState state) {
        if (!state.equals(saved)) store.save(agent, state);
        saved = state;
    }
}
