package dev.tailrace.mon;

import dev.tailrace.control.Fault;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * A parsed command line. Options may stand anywhere in it.
 *
 * @param operands what follows the verb, less any {@code //HOST/}
 * @param hosts empty unless the command asks several
 */
record CommandWords(
        Verb verb, Address address, List<Address> hosts, List<String> operands, Map<Option, String> options) {

    static CommandWords parse(String... arguments) {
        ParseResult parsed = split(arguments);
        var options = new EnumMap<Option, String>(Option.class);
        for (Option option : Option.values()) {
            OptionSpec matched = parsed.matchedOption(option.longName());
            Object value = matched == null ? null : matched.getValue();
            if (value != null && !value.equals(false)) options.put(option, value.toString());
        }
        var words = new ArrayList<>(List.of(parsed.matchedPositionalValue(0, new String[0])));
        Address local = Address.parse("", options.get(Option.SERVICE));
        if (options.containsKey(Option.HELP) || options.containsKey(Option.VERSION)) {
            return new CommandWords(Verb.HELP, local, List.of(), words.subList(0, Math.min(1, words.size())), options);
        }
        if (words.isEmpty()) throw Failure.usage("Name a command. tailmon --help lists them.");
        Verb verb = verb(words.remove(0));
        for (Option option : options.keySet()) {
            if (!verb.options().contains(option)) throw misuse(verb, option.longName() + " does not apply here.");
        }
        if (verb.operands == Verb.Operands.HOSTS && (words.size() > 1 || options.containsKey(Option.HOSTS))) {
            return new CommandWords(verb, local, hosts(verb, words), List.of(), options);
        }
        String authority = takeHost(verb, words);
        if (options.containsKey(Option.ALL)) {
            if (!words.isEmpty()) throw misuse(verb, "Give either --all or names.");
            words.add("*");
        }
        if (words.size() < verb.operands.least) throw misuse(verb, "Something is missing.");
        if (words.size() > verb.operands.most) {
            throw surplus(verb, words.get(verb.operands.most));
        }
        return new CommandWords(verb, Address.parse(authority, options.get(Option.SERVICE)), List.of(), words, options);
    }

    static Verb verb(String word) {
        for (Verb verb : Verb.values()) {
            if (verb.word().equalsIgnoreCase(word)) return verb;
        }
        String nearest = Text.didYouMean(word, Verb.words());
        throw Failure.usage("There is no command " + word + "." + nearest + " tailmon --help lists them.");
    }

    boolean has(Option option) {
        return options.containsKey(option);
    }

    @Nullable
    String value(Option option) {
        return options.get(option);
    }

    boolean asksSeveralHosts() {
        return !hosts.isEmpty() || has(Option.HOSTS);
    }

    @Nullable
    Path path(Option option) {
        String file = value(option);
        if (file == null) return null;
        // A shell leaves the ~ of --identity=~/key as it is.
        return file.startsWith("~/") ? Identity.home().resolve(file.substring(2)) : Path.of(file);
    }

    Path identityFile() {
        Path given = path(Option.IDENTITY);
        return given == null ? Identity.defaultFile() : given;
    }

    Identity identity() {
        try {
            return Identity.read(identityFile());
        } catch (Fault fault) {
            throw new Failure(Failure.REFUSED, String.valueOf(fault.getMessage()));
        }
    }

    private static ParseResult split(String[] arguments) {
        CommandSpec spec = CommandSpec.create();
        for (Option option : Option.values()) spec.addOption(option.spec());
        spec.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .arity("0..*")
                .type(String[].class)
                .build());
        try {
            return new CommandLine(spec).setExpandAtFiles(false).parseArgs(arguments);
        } catch (UnmatchedArgumentException e) {
            String typed = e.getUnmatched().get(0).split("=", 2)[0];
            List<String> names =
                    List.of(Option.values()).stream().map(Option::longName).toList();
            throw Failure.usage("There is no option " + typed + "." + Text.didYouMean(typed, names));
        } catch (ParameterException e) {
            throw Failure.usage(e.getMessage() + ".");
        }
    }

    /** Strips {@code //HOST} from the words that carry it. A key's Base64 may itself begin with two slashes. */
    private static String takeHost(Verb verb, List<String> words) {
        boolean keyFollows = verb.operands == Verb.Operands.HOST_AND_KEY;
        if (keyFollows && (words.size() < 2 || !words.get(0).startsWith("//"))) throw misuse(verb, "Name both.");
        String host = null;
        for (int i = keyFollows ? 0 : words.size() - 1; i >= 0; i--) {
            if (!words.get(i).startsWith("//")) continue;
            String[] parts = words.get(i).substring(2).split("/", 2);
            if (host != null && !host.equalsIgnoreCase(parts[0])) throw misuse(verb, "One command asks one host.");
            host = parts[0];
            if (parts.length == 2 && !parts[1].isEmpty()) words.set(i, parts[1]);
            else words.remove(i);
        }
        return host == null ? "" : host;
    }

    private static List<Address> hosts(Verb verb, List<String> words) {
        var hosts = new ArrayList<Address>();
        for (String word : words) {
            var rest = new ArrayList<>(List.of(word));
            String authority = takeHost(verb, rest);
            if (!rest.isEmpty()) throw surplus(verb, rest.get(0));
            hosts.add(Address.parse(authority, null));
        }
        return hosts;
    }

    private static Failure surplus(Verb verb, String word) {
        return misuse(verb, "'" + word + "' is one word too many.");
    }

    private static Failure misuse(Verb verb, String problem) {
        return Failure.usage(problem + " Usage: " + ("tailmon " + verb.word() + " " + verb.operands.synopsis).strip()
                + "; see tailmon help " + verb.word());
    }
}
