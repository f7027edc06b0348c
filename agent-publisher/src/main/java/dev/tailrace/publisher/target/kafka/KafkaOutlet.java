package dev.tailrace.publisher.target.kafka;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Destination;
import dev.tailrace.publisher.model.Header;
import dev.tailrace.publisher.model.Outlet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Sends one table's messages to its topic. */
final class KafkaOutlet implements Outlet {
    /** A batch's header, a record's, and the frame of a compressor that gains nothing. */
    private static final int OVERHEAD_BYTES = 160;

    private final Writer writer;
    private final String topic;
    private final Topics.Info info;
    private final @Nullable Integer partition;
    private final long clientLimit;
    private final List<Header> signed;
    private @Nullable List<Header> lastHeaders;
    private List<org.apache.kafka.common.header.Header> converted = List.of();
    private int headerBytes;

    KafkaOutlet(Writer writer, Destination destination, Topics.Info info, long clientLimit, Signature signature) {
        this.writer = writer;
        this.info = info;
        this.clientLimit = clientLimit;
        topic = destination.topic();
        partition = destination.partition();
        signed = signature.headers();
        if (partition != null && partition >= info.partitions()) {
            throw Fault.halt(
                    "Topic " + topic + " has no partition " + partition + ".", "Correct partition=; the first is 0.");
        }
    }

    @Override
    public void send(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        if (key == null && info.compacted()) {
            throw Fault.halt(
                    "Topic " + topic + " is compacted, and refuses a message with no key.",
                    "Name unique columns with key= in the table's section, or stop compacting the topic.");
        }
        // Messages with no key would be spread, and lose their order.
        send(
                partition == null && (key == null || info.partitions() == 1) ? Integer.valueOf(0) : partition,
                key,
                value,
                headers);
    }

    @Override
    public void broadcast(byte[] key, byte @Nullable [] value, List<Header> headers) {
        if (partition != null) send(partition, key, value, headers);
        for (int each = 0; partition == null && each < info.partitions(); each++) send(each, key, value, headers);
    }

    private void send(@Nullable Integer to, byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        convert(headers);
        long bytes = (long) OVERHEAD_BYTES
                + headerBytes
                + (key == null ? 0 : key.length)
                + (value == null ? 0 : value.length);
        if (bytes > info.maxMessageBytes() || bytes > clientLimit) throw tooLarge(bytes);
        writer.send(new ProducerRecord<>(topic, to, key, value, converted), bytes);
    }

    /** Most messages of a table share one list. */
    @SuppressWarnings("ReferenceEquality")
    private void convert(List<Header> headers) {
        if (headers == lastHeaders) return;
        lastHeaders = List.copyOf(headers);
        converted = new ArrayList<>();
        headerBytes = 0;
        for (Header header : Stream.concat(headers.stream(), signed.stream()).toList()) {
            byte[] value = header.value();
            converted.add(new RecordHeader(header.name(), value));
            headerBytes += header.name().length() + (value == null ? 0 : value.length) + 2 * Integer.BYTES;
        }
    }

    private Fault tooLarge(long bytes) {
        if (bytes > clientLimit) {
            return Fault.halt(
                    "Its message of " + bytes + " bytes is larger than the client's limit of " + clientLimit + ".",
                    "Raise max.request.size and buffer.memory in [target], or remove them.");
        }
        return Fault.halt(
                "Its message of %d bytes is larger than the max.message.bytes=%d of topic %s."
                        .formatted(bytes, info.maxMessageBytes(), topic),
                ("Raise the limit: kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic %s --add-config"
                                + " max.message.bytes=%d. Or leave the large column out with exclude_columns=.")
                        .formatted(topic, bytes + bytes / 8));
    }
}
