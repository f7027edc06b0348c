package dev.tailrace.control.messages;

/** What a caller can ask of a daemon. */
public enum Command {
    WHOAMI,
    INVENTORY,
    DISPLAY,
    LOGS,
    START,
    STOP,
    RESTART,
    REFRESH,
    CANCEL_REFRESH,
    SCHEMA_REPORT,
    SCHEMA_CLEAR,
    SCHEMA_RESET,
    ACKNOWLEDGE,
    RELOAD,
    /** Rereads the keys and the ACL but not the agents, whose file may be in the middle of an edit. */
    RELOAD_ACCESS,
    DRAIN,
    CANCEL_DRAIN,
    SHUTDOWN
}
