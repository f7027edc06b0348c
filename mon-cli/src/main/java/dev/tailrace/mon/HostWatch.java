package dev.tailrace.mon;

import dev.tailrace.control.Background;
import dev.tailrace.control.messages.Request;
import dev.tailrace.mon.HostView.Contact;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Follows one daemon's inventory over one connection, on a thread of its own, and connects again after a failure. */
public final class HostWatch {
    /** A daemon reports each second, or every other if a publisher is slow to answer it. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(8);

    private static final Duration RETRY = Duration.ofSeconds(2);
    /** Each refusal is a line in the daemon's audit log. */
    private static final Duration RETRY_IF_REFUSED = Duration.ofSeconds(15);

    /** What was last heard, and when by {@link System#nanoTime}. */
    public record Sighting(HostView view, long atNanos) {}

    private final RemoteDaemon daemon;
    private volatile Sighting latest;

    private HostWatch(RemoteDaemon daemon) {
        this.daemon = daemon;
        latest = new Sighting(HostView.without(daemon, Contact.CONNECTING, "Connecting."), System.nanoTime());
    }

    public static HostWatch start(RemoteDaemon daemon, Request inventory) {
        var watch = new HostWatch(daemon);
        Background.threads("watch " + daemon.address())
                .newThread(() -> watch.follow(inventory.with(Request.Flag.FOLLOW)))
                .start();
        return watch;
    }

    public RemoteDaemon daemon() {
        return daemon;
    }

    /** A frozen host keeps its connection open, so old news is never passed off as current. */
    public Sighting latest() {
        Sighting last = latest;
        if (!last.view().answers() || System.nanoTime() - last.atNanos() < STALE_AFTER.toNanos()) return last;
        String problem = "The daemon at " + daemon.address() + " has stopped answering.";
        return new Sighting(HostView.without(daemon, Contact.UNREACHABLE, problem), last.atNanos());
    }

    private void follow(Request inventory) {
        while (true) {
            HostView end = HostView.ask(daemon, inventory, this::note);
            note(end);
            LockSupport.parkNanos((end.contact() == Contact.REFUSED ? RETRY_IF_REFUSED : RETRY).toNanos());
        }
    }

    private void note(HostView view) {
        latest = new Sighting(view, System.nanoTime());
    }
}
