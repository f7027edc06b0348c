package dev.tailrace.daemon.server;

import dev.tailrace.control.link.LinkRequest.Action;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Reply.ReloadPlan;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.messages.Request.Flag;
import dev.tailrace.daemon.access.Caller;
import dev.tailrace.daemon.access.Right;
import dev.tailrace.daemon.supervisor.Supervisor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Each command with the right that it needs. */
public final class Commands {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration POLL_TIME = Duration.ofSeconds(5);

    /** What concerns the daemon as a whole. */
    public interface Lifecycle {
        ReloadPlan reload(boolean dryRun);

        ReloadPlan reloadAccess();

        /** Returns once the port and the folder are free for another daemon. */
        void shutDown(boolean keepAgents);
    }

    private final Supervisor supervisor;
    private final Lifecycle lifecycle;
    private final Selector selector;
    private final StartStop startStop;
    private final PublisherCommands publishers;

    public Commands(Supervisor supervisor, Lifecycle lifecycle) {
        this.supervisor = supervisor;
        this.lifecycle = lifecycle;
        selector = new Selector(supervisor);
        publishers = new PublisherCommands(supervisor);
        startStop = new StartStop(supervisor, publishers);
    }

    Reply run(Call call) {
        Request request = call.request();
        return switch (request.command()) {
            case WHOAMI -> whoami(call.caller());
            case INVENTORY -> inventory(call);
            case DISPLAY -> display(call);
            case LOGS -> LogReader.send(call, supervisor.spec(selector.one(call, Right.READ, "read the logs of")));
            case START -> startStop.start(call, selector.some(call, Right.EXEC, "start"));
            case STOP -> startStop.stop(call, selector.some(call, Right.EXEC, "stop"));
            case RESTART -> startStop.restart(call, selector.some(call, Right.EXEC, "restart"));
            case REFRESH -> tell(call, Action.REFRESH, Right.EXEC, "refresh");
            case CANCEL_REFRESH -> tell(call, Action.CANCEL_REFRESH, Right.EXEC, "cancel a refresh of");
            case SCHEMA_REPORT -> tell(call, Action.SCHEMA_REPORT, Right.READ, "read the schemas of");
            case SCHEMA_CLEAR -> tell(call, Action.SCHEMA_CLEAR, Right.EXEC, "clear the schemas of");
            case SCHEMA_RESET -> tell(call, Action.SCHEMA_RESET, Right.EXEC, "reset the schemas of");
            case ACKNOWLEDGE -> tell(call, Action.ACKNOWLEDGE, Right.ADMIN, "acknowledge the skipped changes of");
            case RELOAD -> {
                call.require(Right.ADMIN, "reload");
                yield Reply.of(lifecycle.reload(request.has(Flag.DRY_RUN)));
            }
            case RELOAD_ACCESS -> {
                call.require(Right.ADMIN, "reload");
                yield Reply.of(lifecycle.reloadAccess());
            }
            case DRAIN -> {
                call.require(Right.ADMIN, "drain this host");
                yield startStop.drain(call);
            }
            case CANCEL_DRAIN -> {
                call.require(Right.ADMIN, "cancel a drain");
                yield Reply.of(
                        Outcome.DONE,
                        supervisor.cancelDrain()
                                ? "This host takes agents again when another gives them up."
                                : "This host is not drained.");
            }
            case SHUTDOWN -> {
                call.require(Right.SYSADM, "shut the daemon down");
                boolean keep = request.has(Flag.KEEP_AGENTS);
                lifecycle.shutDown(keep);
                String agents = keep ? "Its agents keep running." : "Its agents are stopped.";
                yield Reply.of(Outcome.DONE, "The daemon has shut down. " + agents);
            }
        };
    }

    private Reply tell(Call call, Action action, Right needed, String what) {
        return publishers.tell(call, selector.one(call, needed, what), action);
    }

    private static Reply whoami(Caller caller) {
        var grants = new LinkedHashMap<String, String>();
        caller.agentRights().forEach((glob, right) -> grants.put(glob.pattern(), right.toString()));
        return Reply.of(new Reply.Standing(
                caller.name(), caller.key().base64(), caller.right().toString(), caller.groups(), grants));
    }

    private Reply inventory(Call call) {
        if (!call.caller().holdsAnywhere(Right.QUERY)) call.require(Right.QUERY, "list the agents");
        while (true) {
            List<String> names = selector.visible(call);
            List<AgentView> agents = call.request().has(Flag.DETAILS)
                    ? freshViews(call, names, WATCH_INTERVAL)
                    : supervisor.views(names, call::mayRead, false);
            if (!call.request().has(Flag.FOLLOW)) return Reply.of(Outcome.DONE, List.of(), agents);
            call.send(Reply.of(Outcome.MORE, List.of(), agents));
            call.pause(WATCH_INTERVAL);
        }
    }

    private Reply display(Call call) {
        List<String> names = selector.some(call, Right.QUERY, "display");
        return Reply.of(Outcome.DONE, List.of(), freshViews(call, names, POLL_TIME));
    }

    /** A publisher that does not answer in time is shown as it was last heard. */
    private List<AgentView> freshViews(Call call, List<String> names, Duration patience) {
        CompletableFuture<?>[] polls = names.stream().map(supervisor::poll).toArray(CompletableFuture<?>[]::new);
        call.await(CompletableFuture.allOf(polls), patience);
        return supervisor.views(names, call::mayRead, true);
    }
}
