package dev.tailrace.control.kafka;

import dev.tailrace.control.config.Secret;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.text.Text;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Checks the keys of a config that go to Kafka's clients. Only a program that brings those may call it. */
public final class ClientSettings {
    private static final String FILE_SUFFIX = "_file";
    private static final String PROTOCOL = "security.protocol";
    private static final String JAAS = "sasl.jaas.config";
    private static final Set<String> RESERVED = Set.of(
            "acks",
            "enable.idempotence",
            "transactional.id",
            "isolation.level",
            "partitioner.ignore.keys",
            "key.serializer",
            "value.serializer");

    private ClientSettings() {}

    /** Parses a list of brokers. */
    public static String servers(String text) {
        List<String> servers = Setting.splitList(text);
        if (!servers.isEmpty() && servers.stream().allMatch(server -> server.matches("[^\\s\"']+:\\d{1,5}")))
            return text;
        throw new IllegalArgumentException("Write HOST:PORT, between commas.");
    }

    /** Reads the keys that {@code isClientKey} accepts, in each of which {@code prefix} precedes the client's name. */
    public static Map<String, Object> read(Section section, String prefix, Predicate<String> isClientKey) {
        var settings = new HashMap<String, Object>();
        String protocol =
                section.find(Setting.text(prefix + PROTOCOL, "")).orElse("").toUpperCase(Locale.ROOT);
        for (Section.Entry entry : section.entries()) {
            if (!isClientKey.test(entry.key())) continue;
            String key = entry.key()
                    .substring(prefix.length())
                    .toLowerCase(Locale.ROOT)
                    .replaceFirst(FILE_SUFFIX + "$", "");
            String value = Secret.find(
                            section, Setting.text(prefix + key, ""), Setting.path(prefix + key + FILE_SUFFIX, ""))
                    .orElse("");
            if (key.endsWith(".location") && !value.isEmpty())
                value = section.resolve(Path.of(value)).toString();
            check(section, entry, key, value);
            // The client would ignore these, and send everything in the clear.
            if (protocol.isEmpty() && key.matches("(ssl|sasl)\\..*")) {
                throw section.error(
                        entry,
                        "this key has no effect without " + prefix + PROTOCOL + ".",
                        "Set that to SSL or SASL_SSL.");
            }
            // An empty value is a setting here, as in ssl.endpoint.identification.algorithm=.
            if (!(value.isEmpty() && key.endsWith(".location"))) settings.put(key, value);
        }
        return settings;
    }

    private static void check(Section section, Section.Entry entry, String key, String value) {
        if (RESERVED.contains(key)) {
            throw section.error(entry, "Tailrace sets this itself, as its guarantees rest on it.", "Remove the line.");
        }
        Map<String, ConfigDef.ConfigKey> known =
                new HashMap<>(AdminClientConfig.configDef().configKeys());
        known.putAll(ConsumerConfig.configDef().configKeys());
        known.putAll(ProducerConfig.configDef().configKeys());
        ConfigDef.ConfigKey definition = known.get(key);
        if (key.equals("sasl.username") || key.equals("sasl.password")) {
            throw section.error(
                    entry, "this key is librdkafka's.", "Give the login in " + JAAS + ", as docs/publisher.md shows.");
        }
        // A key that is like none of the client's may be meant for a plug-in.
        String nearest = definition == null ? Text.didYouMean(key, known.keySet()) : "";
        if (!nearest.isEmpty()) throw section.error(entry, "unknown key.", nearest.strip());
        if (key.equals(JAAS) && !isLogin(value)) {
            throw section.error(
                    entry, "this is no JAAS login.", "Write MODULE required username=\"USER\" password=\"PASSWORD\";");
        }
        try {
            Object parsed = definition == null ? null : ConfigDef.parseType(key, value, definition.type);
            if (definition != null && definition.validator != null) definition.validator.ensureValid(key, parsed);
        } catch (ConfigException e) {
            throw section.error(entry, e.getMessage() + ".", "Correct the value.");
        }
    }

    /** The parser's own message quotes the word at which it failed, which is often part of the password. */
    private static boolean isLogin(String jaas) {
        try {
            JaasContext.loadClientContext(Map.of(JAAS, new Password(jaas)));
            return true;
        } catch (IllegalArgumentException | KafkaException e) {
            return false;
        }
    }
}
