package dev.tailrace.control.messages;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A command with its options. None of it ever becomes a program, a path or a free-form argument.
 *
 * @param agents names or globs
 * @param lines how many lines of a log to begin with
 * @param timeoutSeconds how long to wait for agents to start
 * @param restart where a publisher begins, for this one start
 * @param skip the position of the one change that a halted publisher is to pass
 */
public record Request(
        Command command,
        List<String> agents,
        List<Flag> flags,
        @Nullable Integer lines,
        @Nullable Integer timeoutSeconds,
        @Nullable RestartMode restart,
        @Nullable String skip,
        @Nullable String table) {
    public static final int MAX_BYTES = 60_000;

    /** An option without a value. */
    public enum Flag {
        /** Wait until the started agent ends. */
        WAIT,
        /** Keep sending what is new. */
        FOLLOW,
        /** Ask each publisher afresh, and list its tables too. */
        DETAILS,
        YES,
        DRY_RUN,
        KEEP_AGENTS
    }

    /** The values of the publisher's {@code --restart}. */
    public enum RestartMode {
        FROM_BEGINNING,
        FROM_END,
        FROM_CONFIG,
        SNAPSHOT
    }

    public Request {
        Objects.requireNonNull(command);
        agents = List.copyOf(agents);
        flags = List.copyOf(flags);
    }

    public static Request of(Command command, String... agents) {
        return new Request(command, List.of(agents), List.of(), null, null, null, null, null);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public Request with(Flag flag) {
        var more = new ArrayList<>(flags);
        more.add(flag);
        return new Request(command, agents, more, lines, timeoutSeconds, restart, skip, table);
    }
}
