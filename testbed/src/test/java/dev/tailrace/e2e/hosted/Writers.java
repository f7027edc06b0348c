package dev.tailrace.e2e.hosted;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Threads that write to a database until they are closed. */
final class Writers implements AutoCloseable {
    /** How often a test kills its publisher under them. More make a soak. */
    static final int KILLS = Integer.getInteger("hosted.kills", 1);

    interface Loop {
        void run(Writers writers) throws Exception;
    }

    private final List<FutureTask<Void>> tasks = new ArrayList<>();
    private volatile boolean closed;

    Writers(int count, Loop loop) {
        for (int i = 0; i < count; i++) {
            var task = new FutureTask<Void>(() -> {
                loop.run(this);
                return null;
            });
            tasks.add(task);
            new Thread(task, "writer").start();
        }
    }

    boolean goOn() {
        return !closed;
    }

    @Override
    public void close() throws InterruptedException, ExecutionException {
        closed = true;
        for (FutureTask<Void> task : tasks) task.get();
    }
}
