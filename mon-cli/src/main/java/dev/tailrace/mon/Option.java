package dev.tailrace.mon;

import java.util.List;
import picocli.CommandLine.Model.OptionSpec;

/** Every option of {@code tailmon}. picocli's annotations are not used, as reading them doubles the start-up time. */
enum Option {
    SERVICE("-s --service", "PORT", "The daemon's port (2626)."),
    IDENTITY("--identity", "FILE", "Your private key (~/.nacl/id_nacl)."),
    JSON("--json", "", "Prints JSON."),
    HELP("-h --help", "", "Shows this help."),
    VERSION("-V --version", "", "Shows the version."),
    ALL("--all", "", "Means every agent that you can see."),
    WAIT("--wait", "", "Waits until the agent ends, and reports its exit status."),
    TIMEOUT("--timeout", "TIME", "Stops waiting after this long, such as 30s or 5m."),
    RESTART("--restart", "MODE", "Begins from_beginning, from_end, from_config or with a snapshot, this once."),
    SKIP("--skip", "POSITION", "Passes the one change that caused a halt."),
    YES("-y --yes", "", "Confirms that changes may be skipped."),
    DETAILS("--details", "", "Adds the tables' truncates and bytes."),
    HOSTS("--hosts", "FILE", "Asks the hosts in this file, one HOST or HOST:PORT on each line."),
    PORT("--port", "PORT", "The dashboard's own port on loopback (any free one)."),
    WATCH("--watch", "", "Keeps showing what changes."),
    FOLLOW("-f --follow", "", "Keeps printing new lines."),
    LINES("-n --lines", "N", "How many lines of each file to begin with (50)."),
    DRY_RUN("--dry-run", "", "Shows the plan and changes nothing."),
    KEEP_AGENTS("--keep-agents", "", "Leaves the agents running, for the next daemon to adopt."),
    TABLE("--table", "TABLE", "One table, as schema.table, rather than all."),
    CANCEL("--cancel", "", "Cancels it."),
    OUT("--out", "DIR", "Where a report's .avsc files go (the current folder)."),
    FORCE("--force", "", "Replaces the key that is there.");

    static final List<Option> COMMON = List.of(SERVICE, IDENTITY, JSON, HELP);

    private final String names;
    private final String label;
    private final String help;

    Option(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    String longName() {
        return names.substring(names.indexOf("--"));
    }

    OptionSpec spec() {
        OptionSpec.Builder builder = OptionSpec.builder(names.split(" ", -1)).description(help);
        return (label.isEmpty()
                        ? builder.type(boolean.class)
                        : builder.type(String.class).paramLabel(label))
                .build();
    }
}
