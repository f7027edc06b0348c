package dev.tailrace.daemon.cluster;

import dev.tailrace.control.link.ExitReport;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the whole cluster is to do with an agent. The last one written holds; with none, {@code auto_start} decides.
 *
 * @param id tells a repeated order from an old one
 * @param cause a phrase such as "stopped by alice"
 * @param halt the cause and the repair, for {@link Wish#HALT}
 */
public record Goal(
        int version,
        String id,
        Wish wish,
        String cause,
        @Nullable ExitReport halt) {
    /** {@code RESTART} is {@code RUN} once the present run has been replaced. */
    public enum Wish {
        RUN,
        RESTART,
        STOP,
        HALT;

        public boolean runs() {
            return this == RUN || this == RESTART;
        }
    }

    public Goal {
        Objects.requireNonNull(id);
        Objects.requireNonNull(wish);
        Objects.requireNonNull(cause);
    }

    public static Goal of(Wish wish, String cause, @Nullable ExitReport halt) {
        return new Goal(Board.VERSION, UUID.randomUUID().toString(), wish, cause, halt);
    }
}
