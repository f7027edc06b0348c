package dev.tailrace.daemon.config;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.kafka.ClientSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The global keys that make a daemon one of a cluster, and what they ask of a clustered agent.
 *
 * @param host what the others call this daemon; empty until {@link #orNamed} if the file does not say
 * @param timeout how long a host may be silent before its agents move
 * @param client settings for Kafka's clients, with their secrets opened
 */
public record ClusterSettings(String name, String host, Duration timeout, Map<String, Object> client) {
    private static final String CLIENT_PREFIX = "cluster.";

    private static final Setting<String> NAME = Setting.of("cluster", ClusterSettings::name, "the cluster's name");
    private static final Setting<String> SERVERS =
            Setting.text("cluster_servers", "the Kafka brokers at which the cluster meets");
    private static final Setting<String> HOST = Setting.text("cluster_host", "this daemon's name in the cluster");
    private static final Setting<Duration> TIMEOUT = Setting.duration(
                    "cluster_timeout", "how long a host may be silent before its agents move")
            .orElse("8s");
    static final List<Setting<?>> KEYS = List.of(NAME, SERVERS, HOST, TIMEOUT);

    static final Setting<Boolean> CLUSTERED = Setting.flag("clustered", "whether it runs on one host of the cluster")
            .orElse("no");

    static Optional<ClusterSettings> from(Section global) {
        if (global.find(NAME).isEmpty() && global.find(SERVERS).isEmpty()) return Optional.empty();
        Duration timeout = global.get(TIMEOUT);
        if (timeout.toSeconds() < 6 || timeout.toMinutes() >= 30)
            throw global.error(TIMEOUT, "Kafka does not allow this time.", "Write 6s to 29m.");
        Map<String, Object> client = ClientSettings.read(global, CLIENT_PREFIX, ClusterSettings::isClientKey);
        client.put("bootstrap.servers", global.get(Setting.of(SERVERS.key(), ClientSettings::servers, SERVERS.help())));
        return Optional.of(
                new ClusterSettings(global.get(NAME), global.find(HOST).orElse(""), timeout, Map.copyOf(client)));
    }

    public ClusterSettings orNamed(String address) {
        return host.isEmpty() ? new ClusterSettings(name, address, timeout, client) : this;
    }

    public boolean isSameMemberAs(ClusterSettings other) {
        return name.equals(other.name) && host.equals(other.host);
    }

    static boolean isClientKey(String key) {
        return key.matches("(?i)cluster\\.(security|ssl|sasl)\\..+");
    }

    /** For a moment a stale agent may run beside its successor, and only a Kafka transaction can shut it out. */
    static void checkClustered(Section section, AgentSpec agent, boolean inCluster) {
        if (!inCluster) {
            throw section.error(
                    CLUSTERED, "this daemon is in no cluster.", "Set cluster= and cluster_servers= above the agents.");
        }
        Invocation invocation = agent.invocation();
        String unfit = invocation == null || !invocation.isPublisher() ? "this is not tailpub run" : unfit(invocation);
        if (unfit == null) return;
        throw section.error(
                CLUSTERED,
                "only an exactly-once Kafka publisher can be clustered, and " + unfit + ".",
                "Remove clustered=yes, or publish to Kafka with delivery=exactly_once.");
    }

    /** The publisher checks its target again at each start, as its file can change at any time. */
    private static @Nullable String unfit(Invocation publisher) {
        if (publisher.arguments().contains("--until-caught-up")) return "--until-caught-up ends this one";
        Path file =
                publisher.workingDirectory().resolve(publisher.publisherFile().orElseThrow());
        try {
            for (Section section : ConfigFile.read(file).sections()) {
                if (!section.name().equalsIgnoreCase("target")) continue;
                for (Section.Entry entry : section.entries()) {
                    String line = entry.key() + "=" + entry.value();
                    if (line.matches("(?i)type=file|delivery=at.least.once")) return file + " says " + line;
                }
            }
            return null;
        } catch (Fault leftToThePublisher) {
            return null;
        }
    }

    private static String name(String text) {
        if (text.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,99}")) return text;
        throw new IllegalArgumentException("Use at most 100 letters, digits, _ and -.");
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return "cluster " + name + " at " + client.get("bootstrap.servers");
    }
}
