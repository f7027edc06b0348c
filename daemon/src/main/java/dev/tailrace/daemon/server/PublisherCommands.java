package dev.tailrace.daemon.server;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.LinkReply;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.daemon.access.Right;
import dev.tailrace.daemon.config.Invocation;
import dev.tailrace.daemon.supervisor.Supervisor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** What only a Tailrace publisher can be asked. */
final class PublisherCommands {
    private static final Pattern POSITION = Pattern.compile("[0-9A-Za-z/:#._,-]{1,200}");
    private static final Duration ANSWER_TIME = Duration.ofMinutes(2);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

    private final Supervisor supervisor;

    PublisherCommands(Supervisor supervisor) {
        this.supervisor = supervisor;
    }

    Reply tell(Call call, String name, LinkRequest.Action action) {
        LinkReply answer;
        try {
            var request = LinkRequest.of(action, call.request().table());
            answer = AgentLink.ask(supervisor.linkOf(name), request, ANSWER_TIME);
        } catch (IOException e) {
            throw Fault.passing(name + " does not answer.", "See tailmon display " + name + ", and try again.", e);
        }
        List<String> lines = answer.message().lines().toList();
        if (answer.done()
                && action == LinkRequest.Action.REFRESH
                && call.request().has(Request.Flag.FOLLOW)) {
            call.send(Reply.of(Outcome.MORE, lines, List.of()));
            return watchLoads(call, name);
        }
        return new Reply(answer.done() ? Outcome.DONE : Outcome.FAILED, lines, List.of(), answer.schemas(), null, null);
    }

    /** What {@code --restart} and {@code --skip} add to one launch. Both are made here, not taken as sent. */
    List<String> overrideArguments(Call call, List<String> names) {
        Request request = call.request();
        if (request.restart() == null && request.skip() == null) return List.of();
        if (names.size() != 1 || (request.restart() != null && request.skip() != null)) {
            throw new Refusal(Outcome.INVALID, "Give either --restart or --skip, and exactly one agent.");
        }
        String name = names.get(0);
        Invocation invocation = supervisor.spec(name).invocation();
        if (invocation == null || !invocation.isPublisher()) throw Supervisor.notAPublisher(name);
        if (request.restart() == null) {
            call.requireOn(name, Right.ADMIN, "skip a change of");
            if (POSITION.matcher(request.skip()).matches()) return List.of("--skip=" + request.skip());
            throw new Refusal(Outcome.INVALID, "--skip is not a position. Copy it from tailmon display " + name + ".");
        }
        supervisor.checkOverride(name);
        String option = "--restart=" + Audit.lower(request.restart());
        String skipped = supervisor.inspector().inspect(invocation, option).skipped();
        // Without --yes the publisher itself refuses to skip what is committed between now and its start.
        if (skipped == null) return List.of(option);
        call.requireOn(name, Right.ADMIN, "skip changes of");
        String warning = option + " skips changes, which " + name + " will never publish: " + skipped;
        if (!request.has(Request.Flag.YES)) throw new Refusal(Outcome.UNCONFIRMED, warning);
        call.announce(warning);
        return List.of(option, "--yes");
    }

    /** A typo in its file must not take a running publisher down. */
    void validateBeforeRestart(String name) {
        Invocation invocation = supervisor.spec(name).invocation();
        if (invocation == null || !invocation.isPublisher()) return;
        try {
            supervisor.inspector().inspect(invocation);
        } catch (Fault fault) {
            throw new Refusal(Outcome.FAILED, "Nothing was restarted. " + name + ": " + fault.getMessage());
        }
    }

    private Reply watchLoads(Call call, String name) {
        while (true) {
            call.await(supervisor.poll(name), ANSWER_TIME);
            List<AgentView> views = supervisor.views(List.of(name), call::mayRead, true);
            AgentView view = views.isEmpty() ? null : views.get(0);
            if (view == null || view.activity() == null) {
                String why = view == null ? "" : " It is " + view.state() + ": " + view.reason();
                return Reply.of(Outcome.FAILED, List.of(name + " ended before its refresh did." + why), views);
            }
            String table = call.request().table();
            boolean loading = view.tables().stream()
                    .anyMatch(each -> each.load() != null && (table == null || isNamed(each.name(), table, view)));
            if (!loading) return Reply.of(Outcome.DONE, List.of("The refresh of " + name + " has ended."), views);
            call.send(Reply.of(Outcome.MORE, List.of(), views));
            call.pause(WATCH_INTERVAL);
        }
    }

    /** If the publisher understood a spelling that is not a table's full name, every load is waited for. */
    private static boolean isNamed(String name, String typed, AgentView view) {
        return name.equals(typed)
                || view.tables().stream().noneMatch(table -> table.name().equals(typed));
    }
}
