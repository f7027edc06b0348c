package dev.tailrace.publisher.target.kafka;

import dev.tailrace.publisher.model.Extent;
import dev.tailrace.publisher.model.Message;
import dev.tailrace.publisher.model.MessageReader;
import java.util.HashMap;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Reads exactly one stretch of a topic, less what other publishers signed, and fails if retention removes a part that it has yet to read. */
final class SpanReader implements MessageReader {
    private final Extent span;
    private final KafkaReader reader;
    private final Signature signature;

    SpanReader(Clients clients, Signature signature, Extent span) {
        this.span = span;
        this.signature = signature;
        reader = new KafkaReader(clients, false);
        var firsts = new HashMap<TopicPartition, Long>();
        var ends = new HashMap<TopicPartition, Long>();
        for (int i = 0; i < span.ends().size(); i++) {
            if (span.firsts().get(i) >= span.end(i)) continue;
            firsts.put(new TopicPartition(span.topic(), i), span.firsts().get(i));
            ends.put(new TopicPartition(span.topic(), i), span.end(i));
        }
        reader.startAt(firsts, ends);
    }

    @Override
    public List<Message> poll() {
        List<Message> messages = reader.poll();
        messages.removeIf(
                message -> message.offset() >= span.end(message.partition()) || signature.isOfAnother(message));
        return messages;
    }

    @Override
    public boolean hasReadBacklog() {
        return reader.hasReadBacklog();
    }

    @Override
    public void close() {
        reader.close();
    }
}
