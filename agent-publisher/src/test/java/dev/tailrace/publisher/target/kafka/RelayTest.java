package dev.tailrace.publisher.target.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RelayTest {
    @Test
    void aDrainLeavesEveryRecordWithTheProducerInOrderWhicheverThreadTookIt() {
        var received = new ArrayList<Integer>();
        var threads = new HashSet<Thread>();
        var random = new Random(1);
        int count = 50_000;
        try (var relay = new Relay(record -> {
            received.add(record.partition());
            threads.add(Thread.currentThread());
        })) {
            for (int number = 1; number <= count; number++) {
                byte[] value = random.nextInt(10) == 0 ? null : new byte[random.nextInt(2000)];
                relay.send(new ProducerRecord<>("t", number, null, value));
                if (random.nextInt(700) > 0 && number < count) continue;
                relay.drain();
                assertThat(received).hasSize(number);
            }
        }

        assertThat(received).isEqualTo(IntStream.rangeClosed(1, count).boxed().toList());
        assertThat(threads).hasSize(2);
    }
}
