package dev.tailrace.mon.ui;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.mon.Failure;
import dev.tailrace.mon.RemoteDaemon;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the page may ask. Each question goes to a daemon under the user's key, and the daemon's ACL decides. */
final class Api {
    /** Nothing here skips changes, or touches the daemon itself. */
    private static final Map<String, Command> ACTIONS = Map.of(
            "start", Command.START,
            "stop", Command.STOP,
            "restart", Command.RESTART,
            "refresh", Command.REFRESH,
            "cancel-refresh", Command.CANCEL_REFRESH);

    private static final int MAX_TABLE_CHARS = 1000;

    private final Board board;

    Api(Board board) {
        this.board = board;
    }

    void serve(String name, Exchange exchange) throws IOException {
        Command action = ACTIONS.get(name);
        exchange.require(action == null ? "GET" : "POST");
        String host = Objects.requireNonNullElse(exchange.parameter("host"), "");
        String agent = Objects.requireNonNullElse(exchange.parameter("agent"), "");
        switch (name) {
            case "board" -> exchange.json(board.picture(host, agent));
            case "logs" -> new LogStream(board.daemonOf(host, agent), agent).copyTo(exchange);
            case "schemas" ->
                exchange.json(ask(host, agent, Command.SCHEMA_REPORT, exchange).schemas());
            default -> {
                if (action == null) throw Rejection.noSuchPage();
                exchange.json(Map.of("message", message(ask(host, agent, action, exchange))));
            }
        }
    }

    private Reply ask(String host, String agent, Command command, Exchange exchange) {
        RemoteDaemon daemon = board.daemonOf(host, agent);
        String table = exchange.parameter("table");
        if (table != null && table.length() > MAX_TABLE_CHARS) {
            throw new Rejection(400, "A table's name has at most " + MAX_TABLE_CHARS + " characters.");
        }
        Reply reply;
        try {
            reply = daemon.ask(
                    new Request(command, List.of(agent), List.of(), null, null, null, null, table), part -> {});
        } catch (Failure | Fault e) {
            throw new Rejection(502, String.valueOf(e.getMessage()));
        }
        if (reply.outcome() == Outcome.DONE) return reply;
        throw new Rejection(reply.outcome() == Outcome.DENIED ? 403 : 409, message(reply));
    }

    private static String message(Reply reply) {
        return String.join("\n", reply.lines());
    }
}
