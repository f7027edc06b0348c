package dev.tailrace.mon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Help and shell completion, made from the table of {@link Verb}s. */
final class Help {
    private Help() {}

    static String overview() {
        var text = new StringBuilder("Usage: tailmon COMMAND [//HOST[/AGENT]] [-s PORT] [--identity=FILE] [--json]\n");
        text.append("Starts, stops and inspects the agents of a tailraced.\n\nCommands:\n");
        for (Verb verb : Verb.values()) text.append("  %-12s %s\n".formatted(verb.word(), verb.summary));
        return text + """

                Examples:
                  tailmon inventory
                  tailmon restart //db1/shop
                  tailmon ui //db1 //db2
                  tailmon help start

                Exit status: 0 done, 1 failed, 2 usage, 3 daemon unreachable, 4 not trusted or not allowed.
                """;
    }

    static String about(Verb verb) {
        CommandSpec spec = CommandSpec.create();
        verb.options().forEach(option -> spec.addOption(option.spec()));
        spec.usageMessage()
                .customSynopsis(("tailmon " + verb.word() + " " + verb.operands.synopsis).strip() + " [OPTIONS]")
                .description(verb.summary, "")
                .sortOptions(false)
                .width(100)
                .footerHeading("%nExamples:%n")
                .footer(verb.examples().stream().map(example -> "  " + example).toArray(String[]::new));
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    static String completionScript() throws IOException {
        var cases = new StringBuilder();
        for (Verb verb : Verb.values()) {
            String options = verb.options().stream().map(Option::longName).collect(Collectors.joining(" "));
            cases.append("        %s) options='%s' operands=%s ;;\n".formatted(verb.word(), options, verb.operands));
        }
        try (InputStream in = Objects.requireNonNull(Help.class.getResourceAsStream("completion.bash"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .replace("@VERBS@", String.join(" ", Verb.words()))
                    .replace("@CASES@\n", cases);
        }
    }
}
