package dev.tailrace.mon;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Health;
import dev.tailrace.control.Version;
import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.keys.PublicKey;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.text.Terminal;
import dev.tailrace.control.text.Text;
import dev.tailrace.mon.Screen.Cell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The monitor: one command, carried out and shown. */
public final class Tailmon {
    private final CommandWords words;
    private final Screen screen;
    private final boolean json;
    private List<String> lastProgress = List.of();

    private Tailmon(CommandWords words, Screen screen) {
        this.words = words;
        this.screen = screen;
        json = words.has(Option.JSON);
    }

    public static void main(String[] arguments) {
        // picocli would load java.sql and java.time for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*,java.nio.*");
        var screen = new Screen();
        int status;
        try {
            status = new Tailmon(CommandWords.parse(arguments), screen).run();
        } catch (Failure failure) {
            status = complain(screen, failure.getMessage(), failure.status());
        } catch (Fault | InvalidPathException e) {
            status = complain(screen, e.getMessage(), Failure.FAILED);
        } catch (IOException e) {
            status = complain(screen, DurableFile.explain(e) + ".", Failure.FAILED);
        }
        System.exit(screen.flush() || status != 0 ? status : Failure.FAILED);
    }

    private int run() throws IOException {
        return switch (words.verb()) {
            case INVENTORY -> words.asksSeveralHosts() ? fleet().inventory() : inventory();
            case STATUS -> words.asksSeveralHosts() ? fleet().status() : status();
            case UI -> fleet().ui();
            case DISPLAY -> display();
            case LOGS -> logs();
            case START -> tell(Command.START);
            case STOP -> tell(Command.STOP);
            case RESTART -> tell(Command.RESTART);
            case REFRESH -> tell(words.has(Option.CANCEL) ? Command.CANCEL_REFRESH : Command.REFRESH);
            case SCHEMA -> schema();
            case ACKNOWLEDGE -> tell(Command.ACKNOWLEDGE);
            case RELOAD -> reload();
            case DRAIN -> tell(words.has(Option.CANCEL) ? Command.CANCEL_DRAIN : Command.DRAIN);
            case SHUTDOWN -> tell(Command.SHUTDOWN);
            case WHOAMI -> whoami();
            case KEYGEN -> keygen();
            case TRUST -> trust();
            case COMPLETION -> print(Help.completionScript());
            case HELP -> print(help());
        };
    }

    private FleetCommands fleet() {
        return new FleetCommands(words, screen);
    }

    private int inventory() {
        Reply reply = Failure.unlessDone(ask(Command.INVENTORY, this::showIfChanged));
        if (json) screen.json(reply.agents());
        else screen.table(Views.inventory(reply.agents()));
        return 0;
    }

    private int status() {
        List<AgentView> agents = query(Command.INVENTORY).agents();
        Health health = Views.worst(agents);
        if (json) screen.json(Screen.fields("health", health, "message", Views.summary(agents), "agents", agents));
        else screen.line(health, ": " + Views.summary(agents));
        return health == Health.GREEN ? 0 : Failure.FAILED;
    }

    private int display() {
        List<AgentView> agents = query(Command.DISPLAY).agents();
        if (json) {
            boolean one =
                    words.operands().size() == 1 && !words.operands().get(0).contains("*") && agents.size() == 1;
            screen.json(one ? agents.get(0) : agents);
            return 0;
        }
        for (int i = 0; i < agents.size(); i++) {
            if (i > 0) screen.line("");
            screen.table(Views.facts(agents.get(i)));
            if (agents.get(i).tables().isEmpty()) continue;
            screen.line("");
            screen.table(Views.tables(agents.get(i).tables(), words.has(Option.DETAILS)));
        }
        return 0;
    }

    private int logs() {
        Failure.unlessDone(ask(Command.LOGS, this::showLogLines));
        return 0;
    }

    private int reload() {
        Reply reply = query(Command.RELOAD);
        if (json) screen.json(Objects.requireNonNull(reply.plan()));
        else reply.lines().forEach(screen::line);
        if (!json && words.has(Option.DRY_RUN)) screen.line("This was a dry run.");
        return 0;
    }

    private int whoami() {
        Reply.Standing standing = Objects.requireNonNull(query(Command.WHOAMI).standing());
        if (json) {
            screen.json(standing);
            return 0;
        }
        var rows = new ArrayList<List<Cell>>();
        rows.add(List.of(Cell.of("Name"), Cell.of(standing.name())));
        rows.add(List.of(Cell.of("Key"), Cell.of(standing.key())));
        standing.groups().forEach(group -> rows.add(List.of(Cell.of("Group"), Cell.of(group))));
        rows.add(List.of(Cell.of("Right"), Cell.of(standing.right())));
        standing.agentRights()
                .forEach((glob, right) -> rows.add(List.of(Cell.of("Right"), Cell.of(right + " on " + glob))));
        screen.table(rows);
        return 0;
    }

    private int schema() throws IOException {
        Command command = Requests.schemaCommand(words);
        if (command != Command.SCHEMA_REPORT) return tell(command);
        Path folder = Path.of(Objects.requireNonNullElse(words.value(Option.OUT), "."));
        List<String> files = SchemaFiles.write(query(command).schemas(), folder).stream()
                .map(Path::toString)
                .toList();
        if (json) screen.json(Map.of("files", files));
        else files.forEach(file -> screen.line("Wrote " + file));
        return 0;
    }

    private int keygen() {
        Path file = words.identityFile();
        if (Files.exists(file) && !words.has(Option.FORCE)) {
            throw Fault.halt(file + " already exists, and is kept.", "--force replaces it.");
        }
        PublicKey key = Identity.create(file).publicKey();
        String publicFile = Identity.publicFile(file).toString();
        if (json)
            screen.json(Screen.fields("key", key.base64(), "private_file", file.toString(), "public_file", publicFile));
        else screen.line("Made " + file + ". Give " + publicFile + " to the daemon's owner; the key in it is " + key);
        return 0;
    }

    private int trust() throws IOException {
        String given = words.operands().get(0);
        String text = Files.isRegularFile(Path.of(given)) ? ConfigFile.readText(Path.of(given)) : given;
        PublicKey key;
        try {
            key = new PublicKey(text.strip().split("\\s", 2)[0]);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("That is not a public key. Give the daemon's 44 characters, or its id_nacl.pub.");
        }
        KnownDaemons.ofUser().pin(words.address(), key);
        return show(Reply.of(Outcome.DONE, "The daemon at " + words.address().asTyped() + " must now prove " + key));
    }

    private String help() {
        if (words.has(Option.VERSION)) return "tailmon " + Version.CURRENT + "\n";
        if (words.operands().isEmpty()) return Help.overview();
        return Help.about(CommandWords.verb(words.operands().get(0)));
    }

    private int print(String text) {
        screen.verbatim(text);
        return 0;
    }

    private int tell(Command command) {
        Reply reply = ask(command, this::showProgress);
        if (reply.outcome() == Outcome.UNCONFIRMED) {
            String warning = Text.printable(String.join(" ", reply.lines()));
            if (!Terminal.confirms(warning + "\nSkip them?")) {
                throw new Failure(Failure.FAILED, warning + "\nNothing was started. Confirm with --yes.");
            }
            reply = ask(Requests.of(command, words).with(Request.Flag.YES), this::showProgress);
        }
        return show(reply);
    }

    private int show(Reply reply) {
        boolean done = reply.outcome() == Outcome.DONE;
        if (json)
            screen.json(
                    Screen.fields("ok", done, "message", String.join("\n", reply.lines()), "agents", reply.agents()));
        Failure.unlessDone(reply);
        if (!json) reply.lines().forEach(screen::line);
        return 0;
    }

    private Reply query(Command command) {
        return Failure.unlessDone(ask(command, this::showProgress));
    }

    private Reply ask(Command command, Consumer<Reply> progress) {
        return ask(Requests.of(command, words), progress);
    }

    private Reply ask(Request request, Consumer<Reply> progress) {
        return new RemoteDaemon(words.address(), words.identity(), true).ask(request, part -> {
            progress.accept(part);
            if (!screen.flush()) throw new Failure(Failure.FAILED, "");
        });
    }

    private void showLogLines(Reply part) {
        for (String line : part.lines()) {
            if (json) screen.json(Map.of("line", line));
            else screen.line(line);
        }
    }

    private void showIfChanged(Reply part) {
        if (json) screen.jsonIfChanged(part.agents());
        else screen.tableIfChanged(Views.inventory(part.agents()));
    }

    /** With {@code --json}, standard output holds the outcome alone. */
    private void showProgress(Reply part) {
        var lines = new ArrayList<>(part.lines());
        for (AgentView agent : part.agents()) {
            for (PublisherStatus.Table table : agent.tables()) {
                if (table.load() != null) lines.add(Views.progress(table.name(), table.load()));
            }
        }
        if (lines.equals(lastProgress)) return;
        lastProgress = lines;
        if (json) lines.forEach(line -> System.err.println(Text.printable(line)));
        else lines.forEach(screen::line);
    }

    private static int complain(Screen screen, @Nullable String message, int status) {
        screen.flush();
        String.valueOf(message).lines().forEach(line -> System.err.println("tailmon: " + Text.printable(line)));
        return status;
    }
}
