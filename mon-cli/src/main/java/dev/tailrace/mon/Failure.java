package dev.tailrace.mon;

import dev.tailrace.control.messages.Reply;

/** Ends {@code tailmon} with a message and one of its exit statuses. */
public final class Failure extends RuntimeException {
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int UNREACHABLE = 3;
    static final int REFUSED = 4;

    private final int status;

    Failure(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Failure usage(String message) {
        return new Failure(USAGE, message);
    }

    /** Returns the reply if it is a success, and otherwise throws what it says. */
    static Reply unlessDone(Reply reply) {
        int status = switch (reply.outcome()) {
            case DONE -> 0;
            case INVALID -> USAGE;
            case DENIED -> REFUSED;
            case FAILED, UNCONFIRMED, MORE -> FAILED;
        };
        if (status != 0) throw new Failure(status, String.join("\n", reply.lines()));
        return reply;
    }

    int status() {
        return status;
    }
}
