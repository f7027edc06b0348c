package dev.tailrace.daemon.process;

import dev.tailrace.control.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends every process of an agent: TERM, and at the deadline KILL. It has a thread of its own, on which one look at the
 * process table serves all the agents that are being stopped.
 */
public final class Sweeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final long FIRST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 100;
    private static final long NAMING_NANOS = TimeUnit.MILLISECONDS.toNanos(300);
    /** What outlives KILL by this long is stuck in the kernel, or is another user's. */
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(10);

    private static final long NO_SESSION = -1;

    private final List<Sweep> sweeps = new CopyOnWriteArrayList<>();
    private final Set<Long> accountedFor = ConcurrentHashMap.newKeySet();
    private final Semaphore news = new Semaphore(0);
    private final Thread thread = Background.threads("sweeper").newThread(this::work);
    private final long killPatienceNanos;
    private final Consumer<ProcessId> killer;
    private boolean troubled;

    /**
     * How a sweep went.
     *
     * @param killed the processes that ignored TERM, by name; empty if none did
     * @param survivors the processes that even KILL did not end
     */
    public record Result(String killed, List<ProcessId> survivors) {}

    public Sweeper() {
        this(KILL_PATIENCE, id -> id.signal(true));
    }

    public Sweeper(Duration killPatience, Consumer<ProcessId> killer) {
        this.killer = killer;
        killPatienceNanos = killPatience.toNanos();
        thread.start();
    }

    /** Spares later sweeps from examining the processes of a run that is doing well. */
    public void vouchFor(Run run) {
        accountedFor.add(run.wrapperPid());
        run.program().ifPresent(program -> accountedFor.add(program.pid()));
    }

    /**
     * Both listeners are called on the sweeper's thread.
     *
     * @param run none if only the marker can be trusted, because the wrapper ended while no daemon watched
     * @param waiting is told which processes are slow to end
     */
    public void sweep(
            String marker, @Nullable Run run, Duration grace, Consumer<String> waiting, Consumer<Result> done) {
        if (run != null) {
            accountedFor.remove(run.wrapperPid());
            run.program().ifPresent(program -> accountedFor.remove(program.pid()));
        }
        sweeps.add(new Sweep(run == null ? marker : run.marker(), run, grace, waiting, done));
        news.release();
    }

    /** Asks for a look now, because a wrapper has ended. */
    public void nudge() {
        news.release();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void work() {
        long pauseMillis = FIRST_PAUSE_MILLIS;
        try {
            while (true) {
                if (sweeps.isEmpty()) news.acquire();
                else if (!news.tryAcquire(pauseMillis, TimeUnit.MILLISECONDS)) pauseMillis *= 2;
                pauseMillis = sweeps.isEmpty() ? FIRST_PAUSE_MILLIS : Math.min(pauseMillis, LONGEST_PAUSE_MILLIS);
                news.drainPermits();
                if (!sweeps.isEmpty()) look();
                if (sweeps.isEmpty()) pauseMillis = FIRST_PAUSE_MILLIS;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A look that fails, as for want of file handles, proves nothing and is made again. */
    private void look() {
        List<Sweep> due = new ArrayList<>(sweeps);
        var finished = new HashSet<Sweep>();
        try {
            due.forEach(Sweep::beforeLook);
            var table = new ProcessTable(accountedFor);
            for (Sweep sweep : due) {
                if (sweep.step(table, System.nanoTime())) finished.add(sweep);
            }
            troubled = false;
        } catch (RuntimeException e) {
            if (!troubled) LOG.error("Processes cannot be examined. Stops wait until they can.", e);
            troubled = true;
        }
        sweeps.removeAll(finished);
    }

    private final class Sweep {
        private final String marker;
        private final @Nullable Run run;
        private final long beganNanos = System.nanoTime();
        private final long graceNanos;
        private final Consumer<String> waiting;
        private final Consumer<Result> done;
        private final Set<ProcessId> known = new HashSet<>();
        private final Set<ProcessId> warned = new HashSet<>();
        private boolean wrapperLived;
        private boolean programBegan;
        private @Nullable Long killedNanos;
        private String named = "";
        private String killed = "";

        Sweep(String marker, @Nullable Run run, Duration grace, Consumer<String> waiting, Consumer<Result> done) {
            this.marker = marker;
            this.run = run;
            this.waiting = waiting;
            this.done = done;
            graceNanos = grace.toNanos();
        }

        /** Noted first, so that the table is at least as new as these facts. */
        void beforeLook() {
            wrapperLived = run != null && run.isAlive();
            Optional<ProcessId> program = run == null ? Optional.empty() : run.program();
            program.ifPresent(known::add);
            programBegan = program.isPresent();
        }

        /** Returns whether the sweep is over. The wrapper is spared for as long as possible, to record the exit. */
        boolean step(ProcessTable table, long nowNanos) {
            // A dead wrapper's pid is given out again only once its session is empty; the new holder is a stranger.
            boolean sessionIsOurs = run != null && (wrapperLived || !table.has(run.wrapperPid()));
            long wrapper = run != null && sessionIsOurs ? run.wrapperPid() : NO_SESSION;
            Collection<ProcessStat> all = table.members(marker, wrapper, known);
            long overdueNanos = nowNanos - beganNanos - graceNanos;
            long sinceKillNanos = killedNanos == null ? 0 : nowNanos - killedNanos;
            if ((all.isEmpty() && !wrapperLived) || sinceKillNanos > killPatienceNanos) {
                done.accept(new Result(killed, all.stream().map(ProcessStat::id).toList()));
                return true;
            }
            List<ProcessStat> members =
                    all.stream().filter(stat -> stat.id().pid() != wrapper).toList();
            members.forEach(stat -> known.add(stat.id()));
            if (overdueNanos >= 0) {
                if (killed.isEmpty()) killed = names(members);
                Collection<ProcessStat> doomed = sinceKillNanos > killPatienceNanos / 2 ? all : members;
                doomed.forEach(stat -> killer.accept(stat.id()));
                if (killedNanos == null) killedNanos = nowNanos;
            } else if (!wrapperLived || (programBegan && warned.isEmpty())) {
                // What the program starts after its TERM is part of its cleaning up, and is left alone while it lives.
                for (ProcessStat stat : members) {
                    if (warned.add(stat.id())) stat.id().signal(false);
                }
            }
            if (nowNanos - beganNanos > NAMING_NANOS && !members.isEmpty() && !named.equals(names(members))) {
                named = names(members);
                waiting.accept(named);
            }
            return false;
        }

        private static String names(Collection<ProcessStat> processes) {
            String first = processes.stream().limit(5).map(Object::toString).collect(Collectors.joining(", "));
            return processes.size() > 5 ? first + " and " + (processes.size() - 5) + " more" : first;
        }
    }
}
