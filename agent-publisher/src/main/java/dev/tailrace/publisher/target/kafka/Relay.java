package dev.tailrace.publisher.target.kafka;

import dev.tailrace.control.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Hands records to the producer in order, and in bulk work on a thread of its own. The producer copies and compresses
 * on its caller's thread, which takes as long as making the messages does.
 */
final class Relay implements AutoCloseable {
    private static final int PARCEL_BYTES = 256 << 10;
    private static final int RECORD_OVERHEAD_BYTES = 200;

    private final Consumer<ProducerRecord<byte[], byte[]>> producer;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Background.threads("relay"));
    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(true);
    private List<ProducerRecord<byte[], byte[]>> parcel = new ArrayList<>();
    private long parcelBytes;

    /** @param producer keeps its failures to itself */
    Relay(Consumer<ProducerRecord<byte[], byte[]>> producer) {
        this.producer = producer;
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        parcel.add(record);
        parcelBytes += RECORD_OVERHEAD_BYTES + (record.value() == null ? 0 : record.value().length);
        if (parcelBytes < PARCEL_BYTES) return;
        List<ProducerRecord<byte[], byte[]>> full = takeParcel();
        underWay = CompletableFuture.runAsync(() -> full.forEach(producer), thread);
    }

    /** Returns once the producer has every record. The last ones go on this thread, which is quicker for a few. */
    void drain() {
        takeParcel().forEach(producer);
    }

    private List<ProducerRecord<byte[], byte[]>> takeParcel() {
        underWay.join();
        List<ProducerRecord<byte[], byte[]>> taken = parcel;
        parcel = new ArrayList<>();
        parcelBytes = 0;
        return taken;
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
