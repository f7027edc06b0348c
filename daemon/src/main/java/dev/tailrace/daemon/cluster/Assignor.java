package dev.tailrace.daemon.cluster;

import dev.tailrace.control.messages.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.KafkaException;

/** Carries offers and placements in the consumer group's own messages. Every member is assigned the whole board. */
@SuppressWarnings("NullAway.Init") // Kafka makes it, and calls configure.
public final class Assignor implements ConsumerPartitionAssignor, Configurable {
    /** The consumer's setting that holds the {@link Party}. */
    static final String PARTY = "tailrace.party";

    private Party party;

    @Override
    public void configure(Map<String, ?> settings) {
        party = (Party) Objects.requireNonNull(settings.get(PARTY));
    }

    /** Holds the version of both messages. Kafka admits no member that lacks the group's. */
    @Override
    public String name() {
        return "tailrace-1";
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return ByteBuffer.wrap(Wire.write(party.offer()));
    }

    @Override
    public GroupAssignment assign(Cluster brokers, GroupSubscription group) {
        Map<String, Subscription> members = group.groupSubscription();
        byte[] placement = Wire.write(Placement.of(members.values().stream()
                .map(member -> read(member.userData(), Offer.class))
                .toList()));
        var assignments = new HashMap<String, Assignment>();
        for (String member : members.keySet())
            assignments.put(member, new Assignment(List.of(party.board), ByteBuffer.wrap(placement)));
        return new GroupAssignment(assignments);
    }

    @Override
    public void onAssignment(Assignment assignment, ConsumerGroupMetadata group) {
        party.placed(read(assignment.userData(), Placement.class), group.generationId());
    }

    private static <T extends Record> T read(ByteBuffer data, Class<T> type) {
        byte[] bytes = new byte[data.remaining()];
        data.duplicate().get(bytes);
        try {
            return Wire.read(bytes, type);
        } catch (ProtocolException e) {
            throw new KafkaException("A member of the group sent what is " + e.getMessage());
        }
    }
}
