package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.Lease;
import dev.tailrace.publisher.model.Target;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's right to be the publisher of its name. Alone, to lose it is a halt. In a cluster it is routine: the
 * process ends, and its daemon knows whether another is to follow it here.
 */
final class Tenure {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);
    /** After an outage the daemon needs a moment to find its way back into the cluster. */
    private static final Duration LEASE_WAIT = Duration.ofSeconds(10);

    private final String publisher;
    private final @Nullable Lease lease = Lease.own().orElse(null);
    private boolean over;

    Tenure(String publisher) {
        this.publisher = publisher;
    }

    /** Whether connecting again could only do harm. */
    boolean isOver() {
        return over;
    }

    /** A successor fences before it records its name, so the stored owner alone cannot tell that there is one. */
    void requireLease(Target target) {
        if (lease == null) return;
        if (!target.fences()) {
            throw Fault.halt(
                    "Publisher " + publisher + " is clustered, but only Kafka's transactions can fence a stale one.",
                    "Publish to Kafka with delivery=exactly_once, or remove clustered=yes from agents.cfg.");
        }
        if (!lease.isValid()) LOG.info("Waiting for the cluster to confirm that {} belongs on this host.", publisher);
        long deadline = System.nanoTime() + LEASE_WAIT.toNanos();
        while (!lease.isValid()) {
            if (System.nanoTime() - deadline > 0)
                throw yieldAs("The cluster has not confirmed that publisher " + publisher + " belongs on this host.");
            LockSupport.parkNanos(20_000_000);
        }
    }

    Fault lostTo(String successor) {
        String problem = "Another process (" + successor + ") has taken over as publisher " + publisher + ".";
        return lease == null ? Fault.halt(problem, "Run only one publisher under each name.") : yieldAs(problem);
    }

    private Fault yieldAs(String problem) {
        over = true;
        return Fault.passing(problem, "The daemon starts it again if it does belong on this host.", null);
    }
}
