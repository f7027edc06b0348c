package dev.tailrace.daemon.server;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.daemon.config.AgentSpec;
import dev.tailrace.daemon.supervisor.Attempt;
import dev.tailrace.daemon.supervisor.Drained;
import dev.tailrace.daemon.supervisor.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** {@code start}, {@code stop}, {@code restart} and {@code drain}. Each acts on all its agents at once, then awaits each outcome. */
final class StartStop {
    private static final Duration START_TIME = Duration.ofSeconds(60);
    private static final Duration NO_LIMIT = Duration.ofDays(3650);

    private final Supervisor supervisor;
    private final PublisherCommands publishers;

    StartStop(Supervisor supervisor, PublisherCommands publishers) {
        this.supervisor = supervisor;
        this.publishers = publishers;
    }

    Reply start(Call call, List<String> names) {
        List<String> arguments = publishers.overrideArguments(call, names);
        return launch(call, names, name -> supervisor.start(name, call.caller().name(), arguments));
    }

    Reply restart(Call call, List<String> names) {
        for (String name : names) publishers.validateBeforeRestart(name);
        return launch(
                call, names, name -> supervisor.restart(name, call.caller().name()));
    }

    Reply stop(Call call, List<String> names) {
        var stops = new LinkedHashMap<String, CompletableFuture<Attempt.Result>>();
        names.forEach(
                name -> stops.put(name, supervisor.stop(name, call.caller().name())));
        var lines = new ArrayList<String>();
        long deadline = deadline(call, NO_LIMIT);
        boolean good = true;
        for (Map.Entry<String, CompletableFuture<Attempt.Result>> stop : stops.entrySet()) {
            String name = stop.getKey();
            boolean inTime = call.await(stop.getValue(), Duration.ofNanos(deadline - System.nanoTime()));
            Attempt.Result result = inTime ? stop.getValue().join() : null;
            if (result == null) lines.add(stillBusy(call, name));
            else if (result.good())
                lines.add(name + " is STOPPED: " + result.ending().how() + ".");
            else lines.add(describe(call, name, result));
            good &= result != null && result.good();
        }
        return reply(call, good, lines, names);
    }

    Reply drain(Call call) {
        CompletableFuture<Drained> drain = supervisor.drain();
        if (!call.await(drain, Duration.ofNanos(deadline(call, START_TIME) - System.nanoTime()))) {
            return Reply.of(Outcome.FAILED, "The drain took too long, and is left to go on. See tailmon inventory.");
        }
        var lines = new ArrayList<>(drain.join().lines());
        if (drain.join().good()) lines.add("This host is drained, until: tailmon drain --cancel");
        return Reply.of(drain.join().good() ? Outcome.DONE : Outcome.FAILED, lines, List.of());
    }

    private Reply launch(Call call, List<String> names, Function<String, Attempt> launcher) {
        call.checkOpen();
        var lines = new ArrayList<String>();
        var attempts = new LinkedHashMap<String, Attempt>();
        Duration stopping = Duration.ZERO;
        boolean good = true;
        for (String name : names) {
            AgentSpec spec = supervisor.spec(name);
            // A glob is not meant for agents that this daemon cannot run.
            if (spec.invocation() == null && !call.request().agents().contains(name)) continue;
            try {
                attempts.put(name, launcher.apply(name));
                if (spec.policy().stopTimeout().compareTo(stopping) > 0)
                    stopping = spec.policy().stopTimeout();
            } catch (Fault fault) {
                lines.add(names.size() > 1 ? name + ": " + fault.getMessage() : "" + fault.getMessage());
                good = false;
            }
        }
        boolean toEnd = call.request().has(Request.Flag.WAIT);
        long deadline = deadline(call, toEnd ? NO_LIMIT : START_TIME.plus(stopping));
        for (Map.Entry<String, Attempt> each : attempts.entrySet()) {
            String name = each.getKey();
            CompletableFuture<Attempt.Result> event =
                    toEnd ? each.getValue().ended() : each.getValue().started();
            boolean inTime = call.await(event, Duration.ofNanos(deadline - System.nanoTime()));
            lines.add(inTime ? describe(call, name, event.join()) : stillBusy(call, name));
            good &= inTime && event.join().good();
        }
        return reply(call, good, lines, names);
    }

    private String describe(Call call, String name, Attempt.Result result) {
        String what = result.ending().explain(call.mayRead(name));
        if (result.good() && result.ending().status() == null) return name + " is RUNNING: " + what + ".";
        String sentence = name + ": " + what + (what.endsWith(".") ? "" : ".");
        if (result.ending().repair() != null) sentence += " " + result.ending().repair();
        boolean retried = supervisor.views(List.of(name), call::mayRead, false).stream()
                .anyMatch(view -> view.restarts() > 0 || view.state() == AgentState.BACKOFF);
        return retried && !result.good() ? sentence + " The daemon keeps trying." : sentence;
    }

    private String stillBusy(Call call, String name) {
        var sentence = new StringBuilder(name + " took too long, and is left to go on.");
        for (AgentView view : supervisor.views(List.of(name), call::mayRead, false)) {
            sentence.append(
                    " It is " + view.state() + ": " + (view.activity() == null ? view.reason() : view.activity()));
            sentence.append(". " + String.join(" ", view.concerns()));
        }
        return sentence.toString().strip();
    }

    private Reply reply(Call call, boolean good, List<String> lines, List<String> names) {
        return Reply.of(good ? Outcome.DONE : Outcome.FAILED, lines, supervisor.views(names, call::mayRead, false));
    }

    private static long deadline(Call call, Duration byDefault) {
        Integer seconds = call.request().timeoutSeconds();
        return System.nanoTime() + (seconds == null ? byDefault : Duration.ofSeconds(seconds)).toNanos();
    }
}
