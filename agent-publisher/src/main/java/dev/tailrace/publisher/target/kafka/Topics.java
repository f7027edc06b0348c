package dev.tailrace.publisher.target.kafka;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Extent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks topics up and makes them. */
final class Topics implements AutoCloseable {
    /** What a writer needs to know of a topic. */
    record Info(int partitions, int maxMessageBytes, boolean compacted) {}

    private static final int KAFKA_DEFAULT_MAX_BYTES = 1_048_588;
    private static final int TOPICS_PER_REQUEST = 200;

    private final Clients clients;
    private final Admin admin;

    Topics(Clients clients) {
        this.clients = clients;
        admin = clients.admin();
    }

    /** Those of the topics that exist. */
    Map<String, Info> describe(Collection<String> names) {
        var partitions = new HashMap<String, Integer>();
        admin.describeTopics(Set.copyOf(names))
                .topicNameValues()
                .forEach((name, future) -> unless(UnknownTopicOrPartitionException.class, naming(name, future))
                        .ifPresent(
                                topic -> partitions.put(name, topic.partitions().size())));
        List<ConfigResource> resources = partitions.keySet().stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        var found = new HashMap<String, Info>();
        admin.describeConfigs(resources)
                .values()
                .forEach((resource, future) -> found.put(
                        resource.name(),
                        info(
                                requireNonNull(partitions.get(resource.name())),
                                unless(AuthorizationException.class, future))));
        return found;
    }

    /** Makes those that are missing, and describes all. */
    Map<String, Info> ensure(Collection<String> names, Function<String, TopicSpec> specs) {
        Map<String, Info> found = describe(names);
        List<String> missing = names.stream()
                .distinct()
                .filter(name -> !found.containsKey(name))
                .toList();
        for (int from = 0; from < missing.size(); from += TOPICS_PER_REQUEST) {
            List<String> some = missing.subList(from, Math.min(missing.size(), from + TOPICS_PER_REQUEST));
            CreateTopicsResult made = create(some, specs, false);
            for (String name : some) {
                Optional<Integer> partitions = unless(
                                TopicExistsException.class,
                                naming(
                                        name,
                                        requireNonNull(made.values().get(name)).thenApply(done -> true)))
                        .flatMap(done -> unless(AuthorizationException.class, made.numPartitions(name)));
                found.put(
                        name,
                        partitions.isPresent()
                                ? info(partitions.get(), Optional.of(await(made.config(name))))
                                : onceKnown(
                                        name,
                                        () -> Optional.ofNullable(
                                                describe(List.of(name)).get(name))));
            }
        }
        return found;
    }

    /** Why each of these missing topics could not be made. */
    List<Fault> tryOut(List<String> missing, Function<String, TopicSpec> specs) {
        var refusals = new ArrayList<Fault>();
        for (KafkaFuture<Void> outcome : create(missing, specs, true).values().values()) {
            try {
                // One that was made a moment ago may be unknown to the broker that was asked.
                unless(TopicExistsException.class, outcome.thenApply(done -> true));
            } catch (Fault e) {
                refusals.add(e);
            }
        }
        return refusals;
    }

    /** The end of the partition, open transactions included. */
    long uncommittedEnd(TopicPartition partition) {
        return onceKnown(
                        partition.topic(),
                        () -> unless(
                                UnknownTopicOrPartitionException.class,
                                listOffsets(List.of(partition), OffsetSpec.latest())
                                        .partitionResult(partition)))
                .offset();
    }

    Optional<Extent> extent(String name) {
        var described = requireNonNull(
                admin.describeTopics(Set.of(name)).topicNameValues().get(name));
        return unless(UnknownTopicOrPartitionException.class, described).map(topic -> {
            List<TopicPartition> partitions = IntStream.range(
                            0, topic.partitions().size())
                    .mapToObj(index -> new TopicPartition(name, index))
                    .toList();
            return new Extent(
                    name,
                    topic.topicId().toString(),
                    offsets(partitions, OffsetSpec.earliest()),
                    offsets(partitions, OffsetSpec.latest()));
        });
    }

    private List<Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        ListOffsetsResult found = listOffsets(partitions, which);
        return partitions.stream()
                .map(partition -> await(found.partitionResult(partition)).offset())
                .toList();
    }

    private ListOffsetsResult listOffsets(List<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED));
    }

    void delete(String name) {
        await(admin.deleteTopics(List.of(name)).all().thenApply(done -> true));
    }

    private CreateTopicsResult create(List<String> names, Function<String, TopicSpec> specs, boolean validateOnly) {
        return admin.createTopics(
                names.stream().map(name -> specs.apply(name).newTopic(name)).toList(),
                new CreateTopicsOptions().validateOnly(validateOnly));
    }

    /** A broker learns of a new topic a moment after the controller. */
    private <T> T onceKnown(String name, Supplier<Optional<T>> ask) {
        long deadline = System.nanoTime() + Clients.REQUEST_TIMEOUT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            Optional<T> answer = ask.get();
            if (answer.isPresent()) return answer.get();
            LockSupport.parkNanos(20_000_000);
        }
        throw clients.explain(new UnknownTopicOrPartitionException("Topic " + name + " is not ready"));
    }

    private static Info info(int partitions, Optional<Config> config) {
        Function<String, Optional<String>> setting =
                key -> config.map(all -> all.get(key)).map(ConfigEntry::value);
        return new Info(
                partitions,
                setting.apply("max.message.bytes").map(Integer::parseInt).orElse(KAFKA_DEFAULT_MAX_BYTES),
                setting.apply("cleanup.policy").orElse("").contains("compact"));
    }

    /** A broker's refusal does not say which topic it is about. */
    private static <T> Future<T> naming(String topic, KafkaFuture<T> future) {
        var named = new CompletableFuture<T>();
        KafkaFuture<T> unused = future.whenComplete((result, failure) -> {
            if (failure == null) named.complete(result);
            else if (failure instanceof TopicAuthorizationException
                    || failure.getCause() instanceof TopicAuthorizationException)
                named.completeExceptionally(new TopicAuthorizationException(Set.of(topic)));
            else named.completeExceptionally(failure);
        });
        return named;
    }

    private <T> T await(KafkaFuture<T> future) {
        return unless(Fault.class, future).orElseThrow();
    }

    /** The result, or nothing if the request failed in the expected way. */
    private <T> Optional<T> unless(Class<? extends Exception> expected, Future<T> future) {
        try {
            return Optional.of(future.get());
        } catch (ExecutionException e) {
            if (expected.isInstance(e.getCause())) return Optional.empty();
            throw clients.explain(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw clients.explain(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
