package dev.tailrace.daemon.config;

import dev.tailrace.control.channel.DaemonClient;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.log.LogFile;
import dev.tailrace.control.log.LogFormat;
import dev.tailrace.control.metrics.MetricsAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** The global keys of {@code agents.cfg}. Those in {@link Fixed} hold for a daemon's whole life. */
public record DaemonSettings(Path acl, Path authorizedKeys, Path logDirectory, long logSize, int logKeep, Fixed fixed) {
    /** What a reload cannot change. */
    public record Fixed(
            String listen,
            int port,
            Path identity,
            Path stateDirectory,
            LogFile messageFile,
            int messageLevel,
            LogFile auditFile,
            LogFormat logFormat,
            @Nullable MetricsAddress metrics) {}

    static final Setting<String> LISTEN =
            Setting.text("listen", "the address to listen on").orElse("127.0.0.1");
    private static final Setting<Integer> SERVICE =
            Setting.integer("service", 1, 65_535, "the port to listen on").orElse("" + DaemonClient.DEFAULT_PORT);
    private static final Setting<Path> ACL =
            Setting.path("acl", "the file of rights").orElse("acl.cfg");
    private static final Setting<Path> AUTHORIZED_KEYS = Setting.path("authorized_keys", "the file of callers' keys");
    private static final Setting<Path> IDENTITY = Setting.path("identity", "the daemon's private key file");
    private static final Setting<Path> STATE_DIRECTORY =
            Setting.path("state_directory", "the folder in which stops, halts and running agents are recorded");
    private static final Setting<Path> LOG_DIRECTORY =
            Setting.path("log_directory", "the folder of the logs that have no path of their own");
    private static final Setting<Path> MESSAGE_FILE = Setting.path("message_file", "the daemon's log");
    private static final Setting<Integer> MESSAGE_LEVEL =
            Setting.integer("message_level", 0, 8, "how much the daemon logs").orElse("4");
    private static final Setting<Path> AUDIT_FILE = Setting.path("audit_file", "the log of commands and refusals");
    private static final Setting<Long> LOG_SIZE =
            Setting.bytes("log_size", "the size at which a log is rotated").orElse("10MB");
    private static final Setting<Integer> LOG_KEEP = Setting.integer(
                    "log_keep", 1, 1000, "how many rotated files of a log are kept")
            .orElse("10");

    static final List<Setting<?>> KEYS = Stream.concat(
                    ClusterSettings.KEYS.stream(),
                    Stream.of(
                            LISTEN,
                            SERVICE,
                            ACL,
                            AUTHORIZED_KEYS,
                            IDENTITY,
                            STATE_DIRECTORY,
                            LOG_DIRECTORY,
                            MESSAGE_FILE,
                            MESSAGE_LEVEL,
                            AUDIT_FILE,
                            LOG_SIZE,
                            LOG_KEEP,
                            LogFormat.SETTING,
                            MetricsAddress.SETTING,
                            AgentSpec.MESSAGE))
            .toList();

    static DaemonSettings from(Section global, Path directory) {
        global.refuseUnknownKeys(KEYS, ClusterSettings::isClientKey);
        Path logs = global.findPath(LOG_DIRECTORY).orElse(directory.resolve("logs"));
        long size = global.get(LOG_SIZE);
        if (size < 1024) throw global.error(LOG_SIZE, "this is less than 1kB.", "Write a size such as 10MB.");
        int keep = global.get(LOG_KEEP);
        var fixed = new Fixed(
                global.get(LISTEN),
                global.get(SERVICE),
                global.findPath(IDENTITY).orElse(Identity.defaultFile()),
                global.findPath(STATE_DIRECTORY).orElse(directory.resolve("state")),
                new LogFile(global.findPath(MESSAGE_FILE).orElse(logs.resolve("tailraced.log")), size, keep),
                global.get(MESSAGE_LEVEL),
                new LogFile(global.findPath(AUDIT_FILE).orElse(logs.resolve("audit.log")), size, keep),
                global.find(LogFormat.SETTING).orElse(LogFormat.TEXT),
                global.find(MetricsAddress.SETTING).orElse(null));
        Path keys = global.findPath(AUTHORIZED_KEYS).orElse(directory.resolve("nacl_auth_keys"));
        return new DaemonSettings(global.findPath(ACL).orElseThrow(), keys, logs, size, keep, fixed);
    }

    public LogFile log(Path file) {
        return new LogFile(file, logSize, logKeep);
    }

    /** SQData's levels run from 0 to 8, with 4 as the default. */
    public static Level level(int messageLevel) {
        if (messageLevel < 2) return Level.ERROR;
        if (messageLevel < 4) return Level.WARN;
        return messageLevel < 6 ? Level.INFO : Level.DEBUG;
    }
}
