package dev.tailrace.mon.ui;

/** Ends an HTTP request with an error status, and a sentence that the page shows. */
final class Rejection extends RuntimeException {
    private final int status;

    Rejection(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Rejection noSuchPage() {
        return new Rejection(404, "There is no such page.");
    }

    int status() {
        return status;
    }
}
