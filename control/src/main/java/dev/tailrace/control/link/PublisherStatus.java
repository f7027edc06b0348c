package dev.tailrace.control.link;

import dev.tailrace.control.Health;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a running publisher says of itself.
 *
 * @param home the folder of the installation that it runs from
 * @param started whether source and target have both been connected since the process began
 * @param activity a phrase such as "caught up" or "blocked on Kafka"
 * @param concerns one sentence for each reason why health is not green
 * @param position the last checkpoint, as the source's own tools print it
 * @param retainedLogBytes how much log the source keeps for this publisher, where it can tell
 * @param commits the target's commits since the process began, which took {@code commitMillis} in all
 */
public record PublisherStatus(
        String name,
        String version,
        @Nullable String home,
        boolean started,
        String activity,
        Health health,
        List<String> concerns,
        @Nullable String position,
        long lagBytes,
        long lagMillis,
        @Nullable Long retainedLogBytes,
        long commits,
        long commitMillis,
        List<Table> tables) {
    /** How the activity begins while the target takes nothing. */
    public static final String BLOCKED_ON = "blocked on ";

    /**
     * Counts are of committed changes since the process began.
     *
     * @param schemaChange the last change of columns, and whether old rows need a refresh
     */
    public record Table(
            String name,
            String topic,
            long inserts,
            long updates,
            long deletes,
            long truncates,
            long snapshotRows,
            long bytes,
            @Nullable Load load,
            @Nullable String schemaChange) {}

    /**
     * A snapshot, refresh or repair that is running or waiting its turn.
     *
     * @param estimatedRows from the source's statistics, where it has any
     */
    public record Load(
            String kind,
            String step,
            long rows,
            @Nullable Long estimatedRows,
            @Nullable Long secondsLeft) {}
}
