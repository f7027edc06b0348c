package dev.tailrace.publisher.target.kafka;

import dev.tailrace.control.Background;
import dev.tailrace.control.Fault;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One producer. It is dropped after any failure, as nothing is ever sent again from memory. */
final class Writer implements AutoCloseable {
    /** The producer's own buffer must fit the largest row, so it is this that bounds memory. */
    private static final int UNACKNOWLEDGED_BYTES = 16 << 20;

    private static final int FIRST_WINDOW_BYTES = 1 << 20;
    private static final long SLOW_FLUSH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MIN_SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MAX_SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int MIN_BATCH_BYTES = 16 << 10;
    private static final int MAX_BATCH_BYTES = 256 << 10;
    private static final int MAX_REQUEST_BYTES = 1 << 30;
    private static final int LOOKUPS_AT_ONCE = 32;
    private static final int LINGER_MILLIS = 20;
    private static final long DELIVERY_TIMEOUT_MILLIS = 45_000;
    private static final long TRANSACTION_TIMEOUT_MILLIS = 60_000;

    private final Clients clients;
    private final boolean transactional;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback keepFailure = (metadata, exception) -> {
        if (exception != null) failure.compareAndSet(null, exception);
    };
    private final Relay relay = new Relay(this::produce);
    private final Sorter sorter = new Sorter(relay::send, this::flush);
    private long unacknowledgedBytes;

    /** Shrinks on a slow link or under a quota, so that what is sent does not time out in the queue. */
    private long windowBytes = FIRST_WINDOW_BYTES;

    private boolean inTransaction;

    /**
     * When the last commit's markers are likely written, which takes the brokers about twice as long as the commit.
     * A message that comes sooner is put off by 20 ms.
     */
    private long settledNanos = System.nanoTime();

    /** Fences every earlier writer of this publisher, if transactional. */
    Writer(Clients clients, boolean transactional, Map<String, Topics.Info> topics) {
        this.clients = clients;
        this.transactional = transactional;
        var fixed = new HashMap<String, Object>(Map.of("acks", "all", "enable.idempotence", true));
        if (transactional) fixed.put("transactional.id", "tailrace-" + clients.publisher());
        producer = clients.producer(
                Map.of(
                        "batch.size",
                        batchBytes(topics.values()),
                        "linger.ms",
                        LINGER_MILLIS,
                        "compression.type",
                        "lz4",
                        "buffer.memory",
                        MAX_REQUEST_BYTES,
                        "max.request.size",
                        MAX_REQUEST_BYTES,
                        "send.buffer.bytes",
                        -1,
                        "max.block.ms",
                        30_000,
                        "delivery.timeout.ms",
                        deliveryTimeoutMillis(clients),
                        "transaction.timeout.ms",
                        (int) TRANSACTION_TIMEOUT_MILLIS),
                fixed);
        lookUp(topics.keySet());
        try {
            if (transactional) producer.initTransactions();
        } catch (KafkaException e) {
            producer.close(Duration.ZERO);
            throw clients.explain(e);
        }
    }

    static Duration transactionTimeout(Clients clients) {
        return Duration.ofMillis(clients.number("transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS));
    }

    static long largestMessage(Clients clients) {
        return Math.min(
                clients.number("max.request.size", MAX_REQUEST_BYTES),
                clients.number("buffer.memory", MAX_REQUEST_BYTES));
    }

    /** The producer refuses one that leaves no time for a batch to linger and be sent once. */
    private static int deliveryTimeoutMillis(Clients clients) {
        long oneTry = clients.number("linger.ms", LINGER_MILLIS) + clients.requestTimeoutMillis();
        return (int) Math.min(Integer.MAX_VALUE, Math.max(DELIVERY_TIMEOUT_MILLIS, oneTry));
    }

    /** Each partition that the sorter has open holds a whole batch's memory, however little is in it. */
    private static int batchBytes(Collection<Topics.Info> topics) {
        int partitions = topics.stream()
                .map(Topics.Info::partitions)
                .sorted(Comparator.reverseOrder())
                .limit(Sorter.TOPICS_AT_ONCE)
                .reduce(Integer::sum)
                .orElse(1);
        int smallestLimit =
                topics.stream().mapToInt(Topics.Info::maxMessageBytes).min().orElse(MAX_BATCH_BYTES);
        int share = Math.max(MIN_BATCH_BYTES, Math.min(MAX_BATCH_BYTES, UNACKNOWLEDGED_BYTES / 2 / partitions));
        return Math.min(share, smallestLimit / 2);
    }

    /** Left alone, the producer stops to ask the brokers about each topic at its first message. It joins these calls. */
    @SuppressWarnings("FutureReturnValueIgnored") // A message to that topic will meet the same failure.
    private void lookUp(Set<String> topics) {
        ExecutorService callers = Executors.newFixedThreadPool(LOOKUPS_AT_ONCE, Background.threads("topic-lookup"));
        topics.forEach(topic -> callers.submit(() -> producer.partitionsFor(topic)));
        callers.shutdown();
    }

    void send(ProducerRecord<byte[], byte[]> record, long bytes) {
        if (transactional && !inTransaction) begin();
        sorter.send(record);
        unacknowledgedBytes += Math.max(1, bytes);
        if (unacknowledgedBytes <= windowBytes && failure.get() == null) return;
        long startNanos = System.nanoTime();
        awaitAcknowledgements();
        boolean slow = System.nanoTime() - startNanos > SLOW_FLUSH_NANOS;
        windowBytes =
                slow ? Math.max(MIN_BATCH_BYTES, windowBytes / 2) : Math.min(UNACKNOWLEDGED_BYTES, 2 * windowBytes);
    }

    /** Without a transaction, this keeps what is sent next from being stored before what was sent so far. */
    void barrier() {
        if (!transactional) awaitAcknowledgements();
    }

    /** Asks for the commit only once every message is known to be stored, the checkpoint among them. */
    void commit() {
        awaitAcknowledgements();
        try {
            if (!inTransaction) return;
            long startNanos = System.nanoTime();
            producer.commitTransaction();
            inTransaction = false;
            long now = System.nanoTime();
            settledNanos = now + Math.min(MAX_SETTLING_NANOS, MIN_SETTLING_NANOS + 2 * (now - startNanos));
        } catch (KafkaException | IllegalStateException e) {
            throw explain(e);
        }
    }

    private void begin() {
        try {
            producer.beginTransaction();
            inTransaction = true;
        } catch (KafkaException | IllegalStateException e) {
            throw explain(e);
        }
    }

    /** May be called on the relay's thread. Nothing follows a message that failed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the outcome.
    private void produce(ProducerRecord<byte[], byte[]> record) {
        try {
            if (failure.get() == null) producer.send(record, keepFailure);
        } catch (KafkaException | IllegalStateException e) {
            failure.compareAndSet(null, e);
        }
    }

    void awaitAcknowledgements() {
        if (unacknowledgedBytes == 0) return;
        LockSupport.parkNanos(settledNanos - System.nanoTime());
        sorter.release();
        flush();
        unacknowledgedBytes = 0;
    }

    private void flush() {
        relay.drain();
        try {
            producer.flush();
        } catch (KafkaException e) {
            throw explain(e);
        }
        Exception failed = failure.get();
        if (failed != null) throw explain(failed);
    }

    /** The first failure of a send says more than the state in which it left the producer. */
    private Fault explain(Exception latest) {
        return clients.explain(Objects.requireNonNullElse(failure.get(), latest));
    }

    /** Closing aborts an open transaction if there is time, which spares consumers the wait for its time-out. */
    @Override
    public void close() {
        relay.close();
        producer.close(inTransaction ? Duration.ofSeconds(2) : Duration.ZERO);
    }
}
