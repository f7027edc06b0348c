package dev.tailrace.control.messages;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.PublisherStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent as {@code inventory} and {@code display} show it. The fields from {@code activity} on are a publisher's.
 *
 * @param pid the program's own, not its wrapper's
 * @param restarts automatic starts since it was last started by a person or by {@code auto_start}
 * @param since when it entered its state, in ISO 8601
 * @param exitStatus of its last run; 128 plus the number if a signal ended it
 * @param lastError why its last bad run ended
 * @param concerns why its health is not green
 * @param flags how it differs from the files, such as running on an entry that has changed
 * @param activeHost the host of the cluster that is to run it, if it is clustered
 * @param tables left empty in an inventory
 */
public record AgentView(
        String name,
        String type,
        AgentState state,
        String reason,
        Health health,
        @Nullable Long pid,
        int restarts,
        String since,
        @Nullable Integer exitStatus,
        @Nullable String lastError,
        @Nullable String repair,
        List<String> concerns,
        List<String> flags,
        @Nullable String comment,
        @Nullable String activeHost,
        @Nullable String activity,
        @Nullable String version,
        @Nullable String position,
        @Nullable Long lagBytes,
        @Nullable Long lagMillis,
        @Nullable Long retainedLogBytes,
        List<PublisherStatus.Table> tables) {}
