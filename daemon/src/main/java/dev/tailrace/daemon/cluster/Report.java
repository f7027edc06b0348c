package dev.tailrace.daemon.cluster;

import dev.tailrace.control.link.ExitReport;
import dev.tailrace.control.messages.AgentState;
import org.jspecify.annotations.Nullable;

/**
 * What the host that has an agent tells the others of it.
 *
 * @param goal the id of the goal that it has acted on, if there is one
 * @param failure why it is down, if it failed
 */
public record Report(
        int version,
        String host,
        @Nullable String goal,
        AgentState state,
        @Nullable ExitReport failure) {

    public static Report of(String host, @Nullable Goal goal, AgentState state, @Nullable ExitReport failure) {
        return new Report(Board.VERSION, host, goal == null ? null : goal.id(), state, failure);
    }

    /** Whether it has got as far as it will for now. */
    public boolean isOutcome() {
        return switch (state) {
            case STARTING, STOPPING, STANDBY -> false;
            case RUNNING, STOPPED, BACKOFF, EXITED, FAILED -> true;
        };
    }
}
