package dev.tailrace.daemon.supervisor;

import org.jspecify.annotations.Nullable;

/**
 * What outlasts a shutdown and a reboot.
 *
 * @param reason for an operator's stop, who asked
 * @param failure how the last bad run before the hold ended
 * @param shared whether the hold is known to the cluster
 * @param hasPublished whether its source may be keeping a log for it
 */
public record SavedState(
        int version, Hold hold, String reason, @Nullable Ending failure, boolean shared, boolean hasPublished) {
    static final int VERSION = 1;
    static final SavedState FRESH = new SavedState(VERSION, Hold.NONE, "", null, false, false);

    /** What keeps an agent down until someone starts it. */
    public enum Hold {
        NONE,
        STOPPED,
        HALTED
    }

    SavedState holding(Hold next, String why, @Nullable Ending lastFailure) {
        return new SavedState(VERSION, next, why, lastFailure, false, hasPublished);
    }

    SavedState released() {
        return holding(Hold.NONE, "", null);
    }

    SavedState havingPublished() {
        return new SavedState(VERSION, hold, reason, failure, shared, true);
    }

    SavedState havingShared() {
        return new SavedState(VERSION, hold, reason, failure, hold != Hold.NONE, hasPublished);
    }
}
