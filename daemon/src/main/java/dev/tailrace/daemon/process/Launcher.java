package dev.tailrace.daemon.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.ExitReport;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.log.Logging;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.daemon.config.AgentSpec;
import dev.tailrace.daemon.config.Invocation;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts agents under the wrapper, each in a session of its own, and finds those that an earlier daemon left. */
public final class Launcher {
    /** Every descendant of an agent inherits this, which gives away one that has left the session. */
    static final String MARKER_VARIABLE = "TAILRACE_AGENT";

    public static final String RECORD_SUFFIX = ".run";
    /** The wrapper's status if it could not take the agent's lock or write its record. */
    public static final int EXIT_NOT_LAUNCHED = 75;

    /** Holds the user's LC_ALL if the start script had to replace it for the JVM. */
    private static final String SAVED_LOCALE = "TAILRACE_SAVED_LC_ALL";

    /** Where the wrapper keeps its record open. */
    private static final int LOCK_DESCRIPTOR = 9;

    private static final int FIRST_JDK_AGAINST_VFORK = 25;
    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int NAMED_PIPE = 0x1000;

    static {
        // Spares each launch a helper program, which moreover stops working when the JDK is upgraded in place.
        if (Runtime.version().feature() < FIRST_JDK_AGAINST_VFORK)
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
    }

    private final Path folder;
    private final String boot;
    private final String setsid;
    private final String flock;

    /**
     * What is left of an agent's last run.
     *
     * @param run present if its wrapper still lives
     */
    public record Trace(
            RunRecord record, boolean thisBoot, @Nullable Run run) {}

    /** The state folder's path sets this daemon's agents apart. Its links stay unresolved, as they may be repointed. */
    public Launcher(Path folder) throws IOException {
        this.folder = folder;
        setsid = tool("setsid");
        flock = tool("flock");
        // A restarted container keeps its host's boot id, but has a new first process.
        boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip() + "/"
                + ProcessStat.read(1).map(stat -> stat.id().startTicks()).orElse(0L);
        installWrapper();
    }

    public void installWrapper() throws IOException {
        try (InputStream in = Objects.requireNonNull(Launcher.class.getResourceAsStream("wrapper.sh"))) {
            String script = new String(in.readAllBytes(), UTF_8);
            if (Files.exists(wrapper()) && Files.readString(wrapper()).equals(script)) return;
            DurableFile.replace(wrapper(), script.getBytes(UTF_8));
        }
    }

    /** Throws a {@link Fault} if no process was started. */
    public Run launch(AgentSpec agent, Invocation invocation, List<String> extraArguments, int restarts, long now) {
        var words = new ArrayList<>(List.of(invocation.findProgram().toString()));
        words.addAll(invocation.arguments());
        words.addAll(extraArguments);
        try {
            ProcessBuilder builder = builderFor(invocation)
                    .command(setsid, "/bin/sh", wrapper().toString(), agent.name())
                    .redirectOutput(appendTo(invocation.stdout()))
                    .redirectError(appendTo(invocation.stderr()));
            var facts = new RunRecord.Facts(
                    boot,
                    agent.type(),
                    invocation.isPublisher(),
                    invocation.fingerprint(),
                    invocation.publisherFileFingerprint(),
                    restarts,
                    invocation.stderr().path().toFile().length(),
                    now);
            Map<String, String> environment = builder.environment();
            environment.put(MARKER_VARIABLE, marker(agent.name()));
            // Loading a locale would be a third of what setsid and flock cost. The wrapper puts it back.
            String locale = environment.put("LC_ALL", "C");
            if (locale != null) environment.put("TAILRACE_LC_ALL", locale);
            environment.put("TAILRACE_FLOCK", flock);
            environment.put("TAILRACE_RECORD", recordFile(agent.name()).toString());
            environment.put("TAILRACE_FACTS", new String(Wire.write(facts), UTF_8));
            environment.put("TAILRACE_WORDS", Integer.toString(words.size()));
            for (int i = 0; i < words.size(); i++) environment.put("TAILRACE_WORD_" + i, words.get(i));
            Path link = invocation.isPublisher() ? linkSocket(agent.name()) : null;
            if (link != null) {
                Files.deleteIfExists(exitReportFile(agent.name()));
                environment.put(AgentLink.VARIABLE, link.toString());
                environment.put(
                        ExitReport.VARIABLE, exitReportFile(agent.name()).toString());
                environment.putAll(Logging.environment(invocation.log()));
            }
            return new Run(marker(agent.name()), link, recordFile(agent.name()), facts, builder.start());
        } catch (IOException e) {
            throw Fault.passing(
                    "It could not be launched: " + DurableFile.explain(e) + ".",
                    "Check its output files and its working directory.",
                    e);
        }
    }

    /** A process with the agent's folder and environment, and no input. */
    public static ProcessBuilder builderFor(Invocation invocation) {
        ProcessBuilder builder = new ProcessBuilder()
                .directory(invocation.workingDirectory().toFile())
                .redirectInput(new File("/dev/null"));
        Map<String, String> environment = builder.environment();
        String locale = environment.remove(SAVED_LOCALE);
        if (locale != null && locale.isEmpty()) environment.remove("LC_ALL");
        else if (locale != null) environment.put("LC_ALL", locale);
        environment.putAll(invocation.environment());
        return builder;
    }

    /** A process is adopted only if its pid, start time and boot agree with the record, and it is this agent's. */
    public Optional<Trace> trace(String agent) {
        return RunRecord.read(recordFile(agent)).map(record -> {
            boolean thisBoot = boot.equals(record.facts().boot());
            return new Trace(record, thisBoot, thisBoot && record.wrapper().isAlive() ? adopt(agent, record) : null);
        });
    }

    /** A run keeps the marker and the link that it was given, perhaps under another spelling of the folder. */
    private @Nullable Run adopt(String agent, RunRecord record) {
        long wrapper = record.wrapper().pid();
        String marker = ProcessStat.variableOf(wrapper, MARKER_VARIABLE);
        if (marker.isEmpty() || !(marker.equals(marker(agent)) || holdsLock(wrapper, agent))) return null;
        Path link = record.facts().publisher() ? Path.of(ProcessStat.variableOf(wrapper, AgentLink.VARIABLE)) : null;
        return new Run(marker, link, recordFile(agent), record);
    }

    private boolean holdsLock(long wrapper, String agent) {
        try {
            return Files.isSameFile(Path.of("/proc/" + wrapper + "/fd/" + LOCK_DESCRIPTOR), recordFile(agent));
        } catch (IOException gone) {
            return false;
        }
    }

    /** The markers of all living processes, to be compared with {@link #marker}. */
    public static Set<String> livingMarkers() {
        return new ProcessTable(Set.of()).markers();
    }

    /** Tells the next daemon that there is nothing to carry on with. */
    public void forgetRun(String agent) throws IOException {
        Files.deleteIfExists(recordFile(agent));
    }

    public String marker(String agent) {
        return UUID.nameUUIDFromBytes(recordFile(agent).toString().getBytes(UTF_8))
                .toString();
    }

    private Path linkSocket(String agent) {
        try {
            return AgentLink.socketFor(recordFile(agent).toString());
        } catch (IOException e) {
            throw Fault.passing(
                    "The agent link cannot be made: " + DurableFile.explain(e) + ".", "Make /tmp writable.", e);
        }
    }

    public Path exitReportFile(String agent) {
        return folder.resolve(agent + ".report");
    }

    private Path recordFile(String agent) {
        return folder.resolve(agent + RECORD_SUFFIX);
    }

    private Path wrapper() {
        return folder.resolve("wrapper.sh");
    }

    private static Redirect appendTo(LogFile file) throws IOException {
        Path path = file.path();
        // Opening one would block the daemon until somebody reads it.
        if (Files.exists(path) && ((Integer) Files.getAttribute(path, "unix:mode") & FILE_TYPE_BITS) == NAMED_PIPE) {
            if (!path.startsWith("/dev") && !path.startsWith("/proc")) throw new IOException(path + " is a named pipe");
        }
        file.prepare();
        return Redirect.appendTo(path.toFile());
    }

    private static String tool(String name) {
        for (String place : (System.getenv("PATH") + ":/usr/bin:/bin").split(":", -1)) {
            Path file = Path.of(place, name);
            if (file.isAbsolute() && Files.isExecutable(file)) return file.toString();
        }
        throw Fault.halt("tailraced needs Linux and its program " + name + ".", "Install the package util-linux.");
    }
}
