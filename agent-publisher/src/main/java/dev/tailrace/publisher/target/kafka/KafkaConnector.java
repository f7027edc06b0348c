package dev.tailrace.publisher.target.kafka;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.kafka.ClientSettings;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.model.TargetConnector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;

/** The {@code [target]} section for {@code type=kafka}. */
public final class KafkaConnector implements TargetConnector {
    /** What a consumer may see of a change after a failure. */
    enum Delivery {
        EXACTLY_ONCE,
        AT_LEAST_ONCE
    }

    private static final Setting<String> SERVERS =
            Setting.of("bootstrap.servers", ClientSettings::servers, "a list of brokers as HOST:PORT");
    private static final Setting<Delivery> DELIVERY = Setting.choice(
                    "delivery", Delivery.class, "whether changes are sent in transactions")
            .orElse("exactly_once");

    /** The keys that a {@code [table]} section may set too. */
    public static final List<Setting<?>> TABLE_SETTINGS = TopicSpec.SETTINGS;

    public static final List<Setting<?>> SETTINGS = Stream.concat(
                    Stream.of(SERVERS, DELIVERY), TopicSpec.SETTINGS.stream())
            .toList();

    private final String publisher;
    private final Signature signature;
    private final Delivery delivery;
    private final Map<String, Object> client;
    private final TopicSpec defaultSpec;
    private final Map<String, TopicSpec> specs = new HashMap<>();

    /** @param tables the {@code [table]} sections, by the topic of each */
    public KafkaConnector(
            String publisher, Section section, Map<String, List<Section>> tables, boolean layoutNamesPublisher) {
        this.publisher = publisher;
        signature = new Signature(publisher, layoutNamesPublisher);
        delivery = section.get(DELIVERY);
        defaultSpec = TopicSpec.BROKER_DEFAULTS.overriddenBy(section);
        tables.forEach((topic, sharing) -> sharing.forEach(
                table -> specs.put(topic, specs.getOrDefault(topic, defaultSpec).overriddenBy(table))));
        client = ClientSettings.read(section, "", KafkaConnector::isClientKey);
        client.put(SERVERS.key(), section.get(SERVERS));
    }

    public static boolean isClientKey(String key) {
        return key.contains(".") || key.equalsIgnoreCase("acks") || key.equalsIgnoreCase("retries");
    }

    @Override
    public String label() {
        return "Kafka";
    }

    @Override
    public boolean suggestsRival(Fault failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProducerFencedException
                    || cause instanceof InvalidProducerEpochException
                    || cause instanceof InvalidTxnStateException) return true;
        }
        return false;
    }

    @Override
    public Target connect() {
        return new KafkaTarget(
                new Clients(publisher, client),
                delivery == Delivery.EXACTLY_ONCE,
                signature,
                topic -> specs.getOrDefault(topic, defaultSpec));
    }
}
