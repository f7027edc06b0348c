package dev.tailrace.daemon;

import dev.tailrace.control.Version;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ScopeType;

/** The daemon's command line. picocli's annotations are not used, as reading them is a quarter of the start-up time. */
final class Syntax {
    static final String INIT = "init";
    static final String AUTHORIZE = "authorize";
    static final String REVOKE = "revoke";

    final OptionSpec directory = option(
                    "-d --directory", "DIR", Path.class, "The folder of agents.cfg, or of cfg/sqdagents.cfg.")
            .scopeType(ScopeType.INHERIT)
            .build();
    final OptionSpec port = option("-s --service", "PORT", Integer.class, "The port, in place of service= (2626).")
            .build();
    final OptionSpec identity = option(
                    "--identity", "FILE", Path.class, "The private key, in place of identity= (~/.nacl/id_nacl).")
            .scopeType(ScopeType.INHERIT)
            .build();
    final OptionSpec logFile = option("--log-file", "FILE", Path.class, "The log, in place of message_file=.")
            .build();
    final OptionSpec logLevel = option(
                    "--log-level", "0-8", Integer.class, "How much to log, in place of message_level=.")
            .build();
    final OptionSpec check = flag("--check", "Validates the files, tells what may surprise, and starts nothing.")
            .build();

    final PositionalParamSpec newFolder =
            operand("DIR", Path.class).arity("0..1").required(false).build();
    final PositionalParamSpec publicKey = operand("FILE.pub", Path.class).build();
    final OptionSpec newName = option("--as", "NAME", String.class, "Their name from now on.")
            .required(true)
            .build();
    final OptionSpec rights = option("--rights", "RIGHT", String.class, "query, read, exec, admin or sysadm.")
            .required(true)
            .build();
    final OptionSpec agents = option("--agents", "GLOB", String.class, "Grants the right on these agents alone.")
            .build();
    final PositionalParamSpec revokedName = operand("NAME", String.class).build();

    final CommandLine commandLine;

    Syntax() {
        CommandSpec root = command(
                "Launches and supervises agents, and serves tailmon. It runs in the foreground.",
                directory,
                port,
                identity,
                logFile,
                logLevel,
                check,
                flag("-h --help", "Shows this help.")
                        .usageHelp(true)
                        .scopeType(ScopeType.INHERIT)
                        .build(),
                flag("-V --version", "Shows the version.").versionHelp(true).build());
        root.name("tailraced").version("tailraced " + Version.CURRENT);
        root.usageMessage()
                .sortOptions(false)
                .footer(
                        "%nExamples:",
                        "  tailraced init /etc/tailrace",
                        "  tailraced -d /etc/tailrace --check",
                        "  tailraced -d /etc/tailrace",
                        "  tailraced -d /etc/tailrace authorize alice.pub --as alice --rights exec");
        root.addSubcommand(
                INIT,
                command(
                        "Makes a key if there is none, agents.cfg, acl.cfg and nacl_auth_keys. Overwrites nothing.",
                        newFolder));
        root.addSubcommand(
                AUTHORIZE,
                command(
                        "Lets the holder of a public key in, at once if the daemon is running.",
                        publicKey,
                        newName,
                        rights,
                        agents));
        root.addSubcommand(
                REVOKE,
                command("Removes a caller's key and rights, and cuts off their open connections.", revokedName));
        commandLine = new CommandLine(root).setExpandAtFiles(false);
    }

    private static CommandSpec command(String description, ArgSpec... arguments) {
        CommandSpec command = CommandSpec.create();
        command.usageMessage().description(description);
        for (ArgSpec argument : arguments) command.add(argument);
        return command;
    }

    private static OptionSpec.Builder flag(String names, String description) {
        return OptionSpec.builder(names.split(" ", -1)).description(description);
    }

    private static OptionSpec.Builder option(String names, String label, Class<?> type, String description) {
        return flag(names, description).paramLabel(label).type(type);
    }

    private static PositionalParamSpec.Builder operand(String label, Class<?> type) {
        return PositionalParamSpec.builder()
                .index("0")
                .arity("1")
                .required(true)
                .paramLabel(label)
                .type(type);
    }
}
