package dev.tailrace.mon;

import static dev.tailrace.mon.Option.ALL;
import static dev.tailrace.mon.Option.CANCEL;
import static dev.tailrace.mon.Option.DETAILS;
import static dev.tailrace.mon.Option.DRY_RUN;
import static dev.tailrace.mon.Option.FOLLOW;
import static dev.tailrace.mon.Option.FORCE;
import static dev.tailrace.mon.Option.HOSTS;
import static dev.tailrace.mon.Option.KEEP_AGENTS;
import static dev.tailrace.mon.Option.LINES;
import static dev.tailrace.mon.Option.OUT;
import static dev.tailrace.mon.Option.PORT;
import static dev.tailrace.mon.Option.SKIP;
import static dev.tailrace.mon.Option.TABLE;
import static dev.tailrace.mon.Option.TIMEOUT;
import static dev.tailrace.mon.Option.WAIT;
import static dev.tailrace.mon.Option.WATCH;
import static dev.tailrace.mon.Option.YES;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every command of {@code tailmon}: the one table from which parsing, help and completion come. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum Verb {
    INVENTORY(
            Operands.HOSTS,
            "Lists the agents with their state and health.",
            "|//db1 --watch|//db1 //db2:2627",
            WATCH,
            HOSTS),
    STATUS(
            Operands.HOSTS,
            "Gives a one-line verdict, and exits 1 unless it is GREEN.",
            "|//db1 --json|--hosts=hosts.txt",
            HOSTS),
    UI(
            Operands.HOSTS,
            "Serves a dashboard to your browser.",
            "|//db1 //db2|--hosts=hosts.txt --port=8080",
            HOSTS,
            PORT),
    DISPLAY(Operands.AGENTS, "Shows an agent in full.", "shop|//db1/shop --json", ALL, DETAILS),
    LOGS(Operands.AGENT, "Prints the end of an agent's output and log.", "shop -n 200|//db1/shop -f", FOLLOW, LINES),
    START(
            Operands.AGENTS,
            "Starts agents, and waits until they have started.",
            "shop|'shop_*'|nightly --wait|shop --restart=snapshot",
            ALL,
            WAIT,
            TIMEOUT,
            Option.RESTART,
            SKIP,
            YES),
    STOP(Operands.AGENTS, "Stops agents until someone starts them.", "shop|//db1 --all", ALL, TIMEOUT),
    RESTART(Operands.AGENTS, "Stops and starts agents, by the config as last reloaded.", "shop", ALL, TIMEOUT),
    REFRESH(
            Operands.AGENT,
            "Publishes a table's rows again, beside the stream.",
            "shop --table=public.orders --watch|shop --cancel",
            TABLE,
            WATCH,
            CANCEL),
    SCHEMA(
            Operands.AGENT_AND_ACTION,
            "Writes a publisher's Avro schemas to files, drops its cached ones, or rereads its tables.",
            "shop report --out=schemas|shop reset --table=public.orders",
            TABLE,
            OUT),
    ACKNOWLEDGE(Operands.AGENT, "Clears the record of the changes that --skip passed.", "shop"),
    RELOAD(Operands.HOST, "Rereads agents.cfg, acl.cfg and nacl_auth_keys.", "--dry-run|//db1", DRY_RUN),
    DRAIN(
            Operands.HOST,
            "Hands its clustered agents to other hosts, and takes none until --cancel.",
            "//db1|//db1 --cancel",
            CANCEL,
            TIMEOUT),
    SHUTDOWN(Operands.HOST, "Stops the agents and ends the daemon.", "|--keep-agents", KEEP_AGENTS),
    WHOAMI(Operands.HOST, "Tells the name and rights that a daemon gives you.", "//db1"),
    KEYGEN(Operands.NONE, "Makes your key pair.", "|--identity=deploy_key", FORCE),
    TRUST(Operands.HOST_AND_KEY, "Pins a daemon's public key.", "//db1 db1.pub|//db1 -s 2627 db1-test.pub"),
    COMPLETION(Operands.NONE, "Prints a completion script for bash and zsh.", "> /etc/bash_completion.d/tailmon"),
    HELP(Operands.VERB, "Explains a command.", "start");

    /** What follows the verb, and how many words that is, a lone {@code //HOST} apart. */
    enum Operands {
        NONE("", 0, 0),
        VERB("[COMMAND]", 0, 1),
        HOST("[//HOST]", 0, 0),
        HOSTS("[//HOST...]", 0, 0),
        HOST_AND_KEY("//HOST PUBLIC_KEY", 1, 1),
        AGENT("[//HOST/]AGENT", 1, 1),
        AGENTS("[//HOST/]AGENT...", 1, Integer.MAX_VALUE),
        AGENT_AND_ACTION("[//HOST/]AGENT report|clear|reset", 2, 2);

        final String synopsis;
        final int least;
        final int most;

        Operands(String synopsis, int least, int most) {
            this.synopsis = synopsis;
            this.least = least;
            this.most = most;
        }
    }

    final Operands operands;
    final String summary;
    private final String examples;
    private final List<Option> own;

    /** @param examples what follows the verb in each, between bars */
    Verb(Operands operands, String summary, String examples, Option... own) {
        this.operands = operands;
        this.summary = summary;
        this.examples = examples;
        this.own = List.of(own);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<Option> options() {
        var options = new ArrayList<>(own);
        options.addAll(Option.COMMON);
        return options;
    }

    List<String> examples() {
        return List.of(examples.split("\\|", -1)).stream()
                .map(rest -> ("tailmon " + word() + " " + rest).strip())
                .toList();
    }

    static List<String> words() {
        return List.of(values()).stream().map(Verb::word).toList();
    }
}
