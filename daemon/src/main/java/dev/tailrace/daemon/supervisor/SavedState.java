package dev.tailrace.daemon.supervisor;

import org.jspecify.annotations.Nullable;

/**
 * What outlasts a shutdown and a reboot.
 *
 * @param reason for an operator's stop, who asked
 * @param failure how the last bad run before the hold ended
 * @param shared whether the hold is known to the cluster
 * @param hasPublished whether its source may be keeping a log for it
 * @param knownGoal the id of the cluster's goal as this host last followed it; empty if there was none, and absent
 *     if the agent has never been clustered here
 */
public record SavedState(
        int version,
        Hold hold,
        String reason,
        @Nullable Ending failure,
        boolean shared,
        boolean hasPublished,
        @Nullable String knownGoal) {
    static final int VERSION = 1;
    static final SavedState FRESH = new SavedState(VERSION, Hold.NONE, "", null, false, false, null);

    /** What keeps an agent down until someone starts it. */
    public enum Hold {
        NONE,
        STOPPED,
        HALTED
    }

    SavedState holding(Hold next, String why, @Nullable Ending lastFailure) {
        return new SavedState(VERSION, next, why, lastFailure, false, hasPublished, knownGoal);
    }

    SavedState released() {
        return holding(Hold.NONE, "", null);
    }

    SavedState havingPublished() {
        return new SavedState(VERSION, hold, reason, failure, shared, true, knownGoal);
    }

    SavedState havingShared() {
        return new SavedState(VERSION, hold, reason, failure, hold != Hold.NONE, hasPublished, knownGoal);
    }

    SavedState knowing(String goal) {
        return new SavedState(VERSION, hold, reason, failure, shared, hasPublished, goal);
    }
}
