package dev.tailrace.testbed;

/** The signals that tests send. */
public enum Signal {
    HUP,
    INT,
    QUIT,
    USR1,
    TERM,
    KILL,
    STOP,
    CONT;

    /** Returns whether the process was there. */
    public boolean send(long pid) {
        var kill = new ProcessBuilder("sh", "-c", "kill -" + name() + " " + pid)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        return Unchecked.get(() -> kill.start().waitFor()) == 0;
    }
}
