package dev.tailrace.mon;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import java.util.List;
import java.util.function.Consumer;

/**
 * One host among several: its agents, or why they are not known.
 *
 * @param problem empty if it answers
 */
public record HostView(String host, Contact contact, String problem, List<AgentView> agents) {

    /** How the asking went. The manual uses the same words. */
    public enum Contact {
        /** Its first answer is still awaited. */
        CONNECTING,
        ANSWERING,
        UNREACHABLE,
        /** Its key is not trusted, or the caller's is not allowed. */
        REFUSED
    }

    /** Never fails: a failure is what there is to show of that host. */
    static HostView ask(RemoteDaemon daemon, Request inventory, Consumer<HostView> progress) {
        try {
            Reply last = daemon.ask(inventory, part -> progress.accept(answering(daemon, part)));
            return answering(daemon, Failure.unlessDone(last));
        } catch (Failure failure) {
            Contact contact = failure.status() == Failure.REFUSED ? Contact.REFUSED : Contact.UNREACHABLE;
            return without(daemon, contact, String.valueOf(failure.getMessage()));
        } catch (Fault unusablePin) {
            return without(daemon, Contact.REFUSED, String.valueOf(unusablePin.getMessage()));
        }
    }

    static HostView without(RemoteDaemon daemon, Contact contact, String problem) {
        return new HostView(daemon.address().asTyped(), contact, problem, List.of());
    }

    boolean answers() {
        return contact == Contact.ANSWERING;
    }

    private static HostView answering(RemoteDaemon daemon, Reply reply) {
        return new HostView(daemon.address().asTyped(), Contact.ANSWERING, "", reply.agents());
    }
}
