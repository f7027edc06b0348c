package dev.tailrace.daemon.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.link.Lease;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One section of {@code agents.cfg}.
 *
 * @param invocation none for a capture or publisher that only SQData's own daemon can run
 */
public record AgentSpec(
        String name,
        Type type,
        @Nullable Invocation invocation,
        boolean autoStart,
        boolean clustered,
        Policy policy,
        @Nullable String comment) {

    /** SQData's kinds of agent. They differ only in whether they restart by default. */
    public enum Type {
        CAPTURE,
        PUBLISHER,
        ENGINE,
        PROGRAM;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** When an agent that ended by itself is started again. */
    public enum Restart {
        ON_FAILURE,
        ALWAYS,
        NEVER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** How the daemon treats an agent. Unlike its invocation, this can change while it runs. */
    public record Policy(
            Restart restart, Duration stopTimeout, Duration maxDelay, Duration redAfter, Duration logCheckInterval) {}

    private static final int MAX_NAME_BYTES = 128;
    private static final String ENV = "env.";

    private static final Setting<Type> TYPE = Setting.choice("type", Type.class, "the kind of agent");
    private static final Setting<Path> PROGRAM = Setting.path("program", "the program to run");
    private static final Setting<String> ARGS = Setting.text("args", "the program's arguments");
    private static final Setting<Path> WORKING_DIRECTORY =
            Setting.path("working_directory", "the folder in which it runs").orElse(".");
    private static final Setting<Path> STDOUT_FILE = Setting.path("stdout_file", "where its output is appended");
    private static final Setting<Path> STDERR_FILE = Setting.path("stderr_file", "where its errors are appended");
    private static final Setting<Path> REPORT = Setting.path("report", "another name for stderr_file");
    private static final Setting<Path> LOG_FILE = Setting.path("log_file", "a publisher's own log");
    private static final Setting<Boolean> AUTO_START =
            Setting.flag("auto_start", "whether it starts with the daemon").orElse("no");
    private static final Setting<Restart> RESTART = Setting.choice("restart", Restart.class, "when it is restarted");
    private static final Setting<Duration> STOP_TIMEOUT =
            Setting.duration("stop_timeout", "the time between TERM and KILL").orElse("30s");
    private static final Setting<Duration> MAX_DELAY = Setting.duration(
                    "restart_delay_max", "the longest wait before a restart")
            .orElse("30s");
    private static final Setting<Duration> RED_AFTER = Setting.duration(
                    "red_after", "how long it may keep failing, or not answer, before its health is red")
            .orElse("5m");
    private static final Setting<Duration> LOG_CHECK_INTERVAL = Setting.duration(
                    "retained_log_interval", "how often the log kept for a stopped publisher is measured")
            .orElse("5m");
    private static final Setting<String> COMMENT = Setting.text("comment", "free text");
    private static final Setting<String> CAB = Setting.text("cab", "an SQData capture's configuration");
    static final Setting<String> MESSAGE = Setting.text("message", "a key of SQData's that has no effect here");

    static final List<Setting<?>> KEYS = List.of(
            TYPE,
            PROGRAM,
            ARGS,
            WORKING_DIRECTORY,
            STDOUT_FILE,
            STDERR_FILE,
            REPORT,
            LOG_FILE,
            AUTO_START,
            ClusterSettings.CLUSTERED,
            RESTART,
            STOP_TIMEOUT,
            MAX_DELAY,
            RED_AFTER,
            LOG_CHECK_INTERVAL,
            COMMENT,
            CAB,
            MESSAGE);

    static AgentSpec from(Section section, DaemonSettings settings) {
        checkName(section);
        refuseGlobalKeys(section);
        section.refuseUnknownKeys(KEYS, AgentSpec::isEnvironmentKey);
        boolean needsSqdata =
                section.find(CAB).isPresent() && section.find(PROGRAM).isEmpty();
        Invocation invocation = needsSqdata ? null : invocation(section, settings);
        Type inferred = invocation == null ? Type.CAPTURE : invocation.isPublisher() ? Type.PUBLISHER : Type.PROGRAM;
        Type type = section.find(TYPE).orElse(inferred);
        boolean clustered = section.get(ClusterSettings.CLUSTERED);
        // A clustered publisher that a stray TERM had ended would keep its place, and no host would publish.
        Restart usual = clustered ? Restart.ALWAYS : type == Type.PROGRAM ? Restart.NEVER : Restart.ON_FAILURE;
        var policy = new Policy(
                section.find(RESTART).orElse(usual),
                time(section, STOP_TIMEOUT, Duration.ZERO),
                time(section, MAX_DELAY, Duration.ofMillis(100)),
                time(section, RED_AFTER, Duration.ZERO),
                time(section, LOG_CHECK_INTERVAL, Duration.ofSeconds(1)));
        String comment = section.find(COMMENT).orElse(null);
        return new AgentSpec(section.name(), type, invocation, section.get(AUTO_START), clustered, policy, comment);
    }

    /** Stands for an agent that still runs although the file no longer has it. */
    public static AgentSpec unlisted(String name, Type type) {
        var policy = new Policy(
                Restart.NEVER,
                STOP_TIMEOUT.defaultValue().orElseThrow(),
                MAX_DELAY.defaultValue().orElseThrow(),
                RED_AFTER.defaultValue().orElseThrow(),
                LOG_CHECK_INTERVAL.defaultValue().orElseThrow());
        return new AgentSpec(name, type, null, false, false, policy, null);
    }

    public boolean isPublisher() {
        return invocation != null && invocation.isPublisher();
    }

    private static Invocation invocation(Section section, DaemonSettings settings) {
        Path folder = section.findPath(WORKING_DIRECTORY).orElseThrow();
        if (section.find(REPORT).isPresent() && section.find(STDERR_FILE).isPresent()) {
            if (!section.find(REPORT).equals(section.find(STDERR_FILE))) {
                throw section.error(REPORT, "this is another name for stderr_file, which differs.", "Keep one.");
            }
        }
        Path ownFolder = settings.logDirectory().resolve("agents");
        Path out = ownFolder.resolve(section.name() + ".out");
        Optional<Path> stderr = section.find(STDERR_FILE).or(() -> section.find(REPORT));
        var invocation = new Invocation(
                section.get(PROGRAM),
                arguments(section),
                folder,
                environment(section),
                log(settings, folder, section.find(STDOUT_FILE).orElse(out)),
                log(settings, folder, stderr.orElse(out)),
                log(settings, folder, section.find(LOG_FILE).orElse(ownFolder.resolve(section.name() + ".log"))));
        if (invocation.isPublisher()) checkPublisher(section, invocation);
        return invocation;
    }

    private static LogFile log(DaemonSettings settings, Path folder, Path file) {
        return settings.log(folder.resolve(file).normalize());
    }

    private static void checkPublisher(Section section, Invocation invocation) {
        for (String argument : invocation.arguments()) {
            String option = argument.split("=", 2)[0];
            if (option.equals("--restart") || option.equals("--skip")) {
                throw section.error(
                        ARGS,
                        option + " would apply again after every crash, and discard changes.",
                        "Remove it, and give it once: tailmon start " + section.name() + " " + option + "=...");
            }
        }
        if (invocation.publisherFile().isEmpty()) {
            throw section.error(ARGS, "no publisher file follows run.", "Write args=run FILE.");
        }
        Path log = invocation.log().path();
        if (log.equals(invocation.stdout().path())
                || log.equals(invocation.stderr().path())) {
            throw section.error(LOG_FILE, "a log that rotates cannot be an output file too.", "Name another file.");
        }
    }

    /** The error leaves the value out, as arguments may hold a secret. */
    private static List<String> arguments(Section section) {
        try {
            List<String> words = Arguments.split(section.find(ARGS).orElse(""));
            // A publisher's arguments are known to be a path and options; another program's may be anything.
            boolean publisher = section.get(PROGRAM).endsWith(Invocation.PUBLISHER);
            return publisher
                    ? words.stream().map(word -> word.replace('\\', '/')).toList()
                    : words;
        } catch (IllegalArgumentException e) {
            throw section.error(ARGS, "" + e.getMessage(), "Close it, or put a backslash before it.");
        }
    }

    private static Map<String, String> environment(Section section) {
        var environment = new TreeMap<String, String>();
        for (Section.Entry entry : section.entries()) {
            if (!isEnvironmentKey(entry.key())) continue;
            String name = entry.key().substring(ENV.length());
            if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
                throw section.error(entry, "this is not a variable's name.", "Use letters, digits and _.");
            }
            if (environment.put(name, entry.value()) != null) {
                throw section.error(entry, "this key is already set.", "Keep one of the two.");
            }
        }
        if (section.get(ClusterSettings.CLUSTERED)) environment.put(Lease.VARIABLE, "yes");
        return environment;
    }

    private static boolean isEnvironmentKey(String key) {
        return key.regionMatches(true, 0, ENV, 0, ENV.length());
    }

    private static Duration time(Section section, Setting<Duration> setting, Duration least) {
        Duration time = section.get(setting);
        if (time.compareTo(least) >= 0 && time.toDays() <= 30) return time;
        throw section.error(setting, "this is out of range.", "Write " + least.toMillis() + "ms to 30d.");
    }

    /** A name becomes part of file names, and is typed after {@code //HOST/}. */
    private static void checkName(Section section) {
        String name = section.name();
        boolean odd = name.startsWith("-") || name.contains("/") || name.contains("*");
        if (odd || !Text.printable(name).equals(name) || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw section.error(
                    "this cannot be an agent's name.",
                    "Use at most " + MAX_NAME_BYTES
                            + " bytes, with no /, no *, no control character and no leading -.");
        }
    }

    private static void refuseGlobalKeys(Section section) {
        for (Section.Entry entry : section.entries()) {
            for (Setting<?> global : DaemonSettings.KEYS) {
                if (global.key().equalsIgnoreCase(entry.key()) && !KEYS.contains(global)) {
                    throw section.error(entry, "this is a global key.", "Move it above the first [section].");
                }
            }
        }
    }
}
