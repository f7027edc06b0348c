package dev.tailrace.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Runs the installed programs as a user would, in a scratch folder that is also their HOME. */
public final class Programs implements AutoCloseable {
    public static final Path INSTALLATION = Artifacts.PROJECT.resolve("target/tailrace");

    private final Scratch scratch = new Scratch("home");
    private final Map<String, String> environment = new HashMap<>();
    private final List<Child> children = new CopyOnWriteArrayList<>();

    public Programs() {
        if (!Files.isDirectory(INSTALLATION)) {
            throw new IllegalStateException(INSTALLATION + " is missing. Run ./mvnw verify, or scripts/build first.");
        }
        setEnvironment("HOME", folder().toString());
        setEnvironment("JAVA_HOME", System.getProperty("java.home"));
        setEnvironment("PATH", INSTALLATION.resolve("bin") + ":" + System.getenv("PATH"));
    }

    /** Spares the CPU that the optimising compiler would spend on short-lived JVMs. Not for measuring. */
    public Programs withQuickJvms() {
        setEnvironment("TAILRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return this;
    }

    /** The version of what is installed. */
    public static String version() {
        return Unchecked.get(() -> Files.readString(INSTALLATION.resolve("VERSION")))
                .strip();
    }

    public Path folder() {
        return scratch.folder();
    }

    public Path write(String name, String text) {
        return scratch.write(name, text);
    }

    /** Applies to the programs started from now on. */
    public void setEnvironment(String name, String value) {
        environment.put(name, value);
    }

    /** Starts tailraced, tailmon, tailpub or anything else on the PATH. */
    public Child start(String... command) {
        ProcessBuilder builder = scratch.command(List.of(command));
        builder.environment().putAll(environment);
        Child child = scratch.start(builder);
        children.add(child);
        return child;
    }

    /** Starts a program and waits for its end, whatever its status. */
    public Child run(String... command) {
        Child child = start(command);
        child.exitStatus();
        return child;
    }

    /** The last few commands and their output, to explain a failure. */
    public String report() {
        return children.stream()
                .skip(Math.max(0, children.size() - 8))
                .map(child -> "$ " + child)
                .collect(Collectors.joining("\n"));
    }

    /** Kills whatever still runs, a daemon's agents included. */
    @Override
    public void close() {
        scratch.close();
    }
}
