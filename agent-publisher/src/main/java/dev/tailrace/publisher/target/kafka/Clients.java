package dev.tailrace.publisher.target.kafka;

import dev.tailrace.control.Fault;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's clients from our defaults and the user's settings, and says what their failures mean. */
final class Clients {
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    private static final Map<String, Object> COMMON = Map.of(
            "request.timeout.ms",
            (int) REQUEST_TIMEOUT.toMillis(),
            "retry.backoff.ms", // Grows with each failure, but is also waited out for each new topic's metadata.
            2,
            "reconnect.backoff.max.ms",
            500,
            "metric.reporters",
            "",
            "enable.metrics.push",
            false);

    private final String publisher;
    private final Map<String, Object> configured;

    Clients(String publisher, Map<String, Object> configured) {
        this.publisher = publisher;
        this.configured = configured;
    }

    String publisher() {
        return publisher;
    }

    String servers() {
        return String.valueOf(configured.get("bootstrap.servers"));
    }

    long number(String key, long otherwise) {
        return Long.parseLong(configured.getOrDefault(key, otherwise).toString());
    }

    long requestTimeoutMillis() {
        return number("request.timeout.ms", REQUEST_TIMEOUT.toMillis());
    }

    Admin admin() {
        return create(() -> Admin.create(settings(Map.of())));
    }

    /** @param passesGaps whether to go on when the messages that are next have been removed */
    KafkaConsumer<byte[], byte[]> consumer(boolean passesGaps) {
        Map<String, Object> settings = settings(Map.of(
                "fetch.max.wait.ms",
                20,
                "max.poll.records",
                KafkaReader.POLL_RECORDS,
                "fetch.max.bytes",
                8 << 20,
                "receive.buffer.bytes",
                -1));
        settings.putAll(Map.of(
                "isolation.level",
                "read_committed",
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                passesGaps ? "earliest" : "none",
                "allow.auto.create.topics",
                false));
        return create(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> defaults, Map<String, Object> fixed) {
        Map<String, Object> settings = settings(defaults);
        settings.putAll(fixed);
        return create(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    Fault explain(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Fault fault) return fault;
            String repair = repairFor(cause);
            if (repair != null) return Fault.halt(problem(cause), repair);
            root = cause;
        }
        return Fault.passing(
                problem(root),
                "Check that the brokers are up and that [target] bootstrap.servers and security.protocol are right.",
                failure);
    }

    private static @Nullable String repairFor(Throwable failure) {
        if (failure instanceof SslAuthenticationException)
            return "Name the brokers' authority with ssl.truststore.location in [target], and use a host that their certificate names.";
        if (failure instanceof AuthenticationException)
            return "Correct the security.protocol, sasl.* and ssl.* keys in [target].";
        if (failure instanceof AuthorizationException)
            return "Grant the rights that docs/publisher.md lists under Kafka's rights.";
        if (failure instanceof RecordTooLargeException) return "Raise the topic's max.message.bytes.";
        if (failure instanceof InvalidRecordException)
            return "A compacted topic needs keys: give the table one with key=, or stop compacting it.";
        if (failure instanceof InvalidTopicException) return "Choose another name with topic= in the table's section.";
        if (failure instanceof UnsupportedVersionException) return "Upgrade the brokers.";
        boolean refused = failure instanceof InvalidConfigurationException
                || failure instanceof PolicyViolationException
                || failure instanceof InvalidTxnTimeoutException;
        return refused ? "Correct the settings in [target], or make the topic by hand." : null;
    }

    private String problem(Throwable cause) {
        String said =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        if (cause instanceof TransactionalIdAuthorizationException)
            said = "Not authorized to use the transactional id tailrace-" + publisher;
        if (cause instanceof org.apache.kafka.common.errors.TimeoutException)
            return "Kafka at " + servers() + " does not answer: " + said.replaceFirst("\\.?$", ".");
        return "Kafka at " + servers() + ": " + said.replaceFirst("\\.?$", ".");
    }

    private Map<String, Object> settings(Map<String, Object> defaults) {
        var settings = new HashMap<>(COMMON);
        settings.put("client.id", "tailrace-" + publisher);
        // The admin client refuses a limit on a call that is below that on one request.
        settings.put("default.api.timeout.ms", (int) Math.max(REQUEST_TIMEOUT.toMillis(), requestTimeoutMillis()));
        settings.putAll(defaults);
        settings.putAll(configured);
        return settings;
    }

    /** A client that cannot be made has bad settings, unless the brokers' names only fail to resolve for now. */
    private <T> T create(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException e) {
            Throwable root = e;
            while (root.getCause() != null && !(root instanceof ConfigException)) root = root.getCause();
            if (String.valueOf(root.getMessage()).startsWith("No resolvable")) throw explain(e);
            throw Fault.halt(problem(root), "Correct the client's settings in [target].");
        }
    }
}
