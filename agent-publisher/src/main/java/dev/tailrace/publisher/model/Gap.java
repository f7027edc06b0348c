package dev.tailrace.publisher.model;

import dev.tailrace.control.Fault;

/** The halt for changes that can no longer be read, which only a restart override gets past. */
public final class Gap {
    private static final String START = "Start with --restart=snapshot to load the tables anew";
    private static final String END = ", or with --restart=from_end to go on without the missing changes.";

    private Gap() {}

    public static Fault halt(String problem) {
        return Fault.halt(problem, START + " and retract deleted rows" + END);
    }

    /** For a {@link HostedSource}, whose snapshot retracts nothing. */
    public static Fault haltHosted(String problem) {
        return Fault.halt(problem, START + " (rows deleted in the gap stay in the topics)" + END);
    }

    public static boolean is(Fault fault) {
        return fault.repair().startsWith(START);
    }
}
