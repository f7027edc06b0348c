package dev.tailrace.control;

import java.util.concurrent.ThreadFactory;

/** Makes threads that do not keep the process alive. */
public final class Background {
    private Background() {}

    public static ThreadFactory threads(String name) {
        return task -> {
            var thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
