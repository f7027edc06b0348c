package dev.tailrace.daemon.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Fault;
import dev.tailrace.daemon.config.ClusterSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This daemon as a member of the cluster's consumer group, on a thread of its own. Kafka's client is loaded with this
 * class and not before. The membership is static, so a daemon that is back within the timeout keeps its place.
 */
public final class Member {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);
    private static final Duration POLL = Duration.ofMillis(100);
    /** It is by the answer to a heartbeat that a member hears of a rebalance. */
    private static final int HEARTBEAT_MILLIS = 250;

    private static final int REQUEST_MILLIS = 5000;
    private static final Duration CONFIRM_INTERVAL = Duration.ofSeconds(1);
    private static final Duration CLOSE_TIME = Duration.ofSeconds(2);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
    /** Two daemons of one name throw each other out, and each time the agents move. */
    private static final Duration NAMESAKE_DELAY = Duration.ofSeconds(30);

    private final ClusterSettings settings;
    private final String host;
    private final Map<String, Object> client;
    private final Board board;
    private final Consumer<ClusterView> listener;
    private final Thread thread = new Thread(this::run, "cluster");
    private final Party party;

    private volatile ClusterView view;
    private volatile @Nullable GroupMembershipOperation parting;

    /** The listener is given each new view, on the member's thread. */
    public Member(ClusterSettings settings, Consumer<ClusterView> listener) {
        this.settings = settings;
        host = settings.host();
        this.listener = listener;
        client = new HashMap<>(settings.client());
        client.putAll(Map.of(
                "client.id",
                "tailraced-" + host.replaceAll("[^A-Za-z0-9._-]", "_"),
                "request.timeout.ms",
                REQUEST_MILLIS,
                "default.api.timeout.ms",
                REQUEST_MILLIS,
                "socket.connection.setup.timeout.ms",
                REQUEST_MILLIS / 2,
                "metric.reporters",
                "",
                "enable.metrics.push",
                false));
        board = new Board(settings.name(), client, settings.timeout().plusMillis(REQUEST_MILLIS));
        party = new Party(host, board.partition);
        view = new ClusterView(host, settings.timeout(), null, Map.of(), Map.of(), System.nanoTime(), null);
    }

    public ClusterView view() {
        return view;
    }

    /** The first call joins the group. */
    public void offer(boolean drained, List<String> agents, List<String> running) {
        party.wish(drained, agents, running);
        if (thread.getState() == Thread.State.NEW) thread.start();
    }

    /** Completes once the listener has been given a view that holds it, or a later one. */
    public CompletableFuture<?> post(String agent, Goal goal) {
        return board.write(Board.GOAL + agent, goal);
    }

    public CompletableFuture<?> post(String agent, Report report) {
        return board.write(Board.REPORT + agent, report);
    }

    /** If it is {@code leaving}, the others take over now, rather than wait for this host's next daemon. */
    public void close(boolean leaving) {
        parting = leaving ? GroupMembershipOperation.LEAVE_GROUP : GroupMembershipOperation.REMAIN_IN_GROUP;
        try {
            thread.join(CLOSE_TIME.toMillis());
            thread.interrupt();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (board) {
            while (parting == null) {
                try {
                    takePart();
                } catch (RuntimeException | ExecutionException e) {
                    if (parting != null) return;
                    complain(e);
                    Thread.sleep((e instanceof FencedInstanceIdException ? NAMESAKE_DELAY : RETRY_DELAY).toMillis());
                }
            }
        } catch (InterruptedException closed) {
            LOG.debug("The cluster was left without a word.");
        }
    }

    private void takePart() throws ExecutionException, InterruptedException {
        Admin admin = Admin.create(client);
        try {
            board.open(admin);
            var consumer =
                    new KafkaConsumer<>(groupSettings(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
            try {
                follow(admin, consumer);
            } finally {
                consumer.close(CloseOptions.timeout(CLOSE_TIME)
                        .withGroupMembershipOperation(
                                Objects.requireNonNullElse(parting, GroupMembershipOperation.REMAIN_IN_GROUP)));
            }
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private void follow(Admin admin, KafkaConsumer<byte[], byte[]> consumer)
            throws ExecutionException, InterruptedException {
        consumer.subscribe(List.of(board.partition.topic()), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                consumer.seek(board.partition, board.position());
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        });
        long end = Long.MAX_VALUE;
        boolean rebalancing = false;
        while (parting == null) {
            party.hasNews = false;
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            records.forEach(board::takeIn);
            Placement placement = party.placement;
            if (placement == null || consumer.assignment().isEmpty()) continue;
            long before = board.position();
            board.readTo(positionOf(consumer));
            // The topic has been deleted and made anew, and must be opened again.
            if (board.position() < before) return;
            if (party.hasNews) {
                // An agent that comes to this host may have been stopped while this host was not listening.
                end = board.end(admin);
                rebalancing = false;
            }
            if (!rebalancing && party.needsRebalance()) {
                consumer.enforceRebalance("its agents have changed");
                rebalancing = true;
            }
            if (board.position() < end) continue;
            long now = System.nanoTime();
            boolean due = !placement.equals(view.placement()) || view.silence().compareTo(CONFIRM_INTERVAL) >= 0;
            if (due && isStillMember(consumer)) show(placement, now, null);
            else if (!records.isEmpty()) show(view.placement(), view.confirmedNanos(), view.trouble());
            if (view.placement() != null) board.acknowledge();
        }
    }

    private long positionOf(KafkaConsumer<byte[], byte[]> consumer) {
        try {
            return consumer.position(board.partition, Duration.ZERO);
        } catch (TimeoutException beingLookedUp) {
            return board.position();
        }
    }

    /** Heartbeats fail in silence, whereas Kafka takes a commit only from a member of the present generation. */
    private boolean isStillMember(KafkaConsumer<byte[], byte[]> consumer) {
        try {
            consumer.commitSync(Map.of(board.partition, new OffsetAndMetadata(board.position())), CLOSE_TIME);
            return true;
        } catch (CommitFailedException | RebalanceInProgressException | RetriableException e) {
            return false;
        }
    }

    private void show(@Nullable Placement placement, long confirmedNanos, @Nullable String trouble) {
        Placement before = view.placement();
        if (placement != null
                && (before == null
                        || !before.digests().keySet().equals(placement.digests().keySet()))) {
            LOG.info(
                    "The hosts of cluster {} are {}.",
                    settings.name(),
                    String.join(", ", placement.digests().keySet()));
        }
        view = new ClusterView(
                host,
                settings.timeout(),
                placement,
                Map.copyOf(board.goals),
                Map.copyOf(board.reports),
                confirmedNanos,
                trouble);
        listener.accept(view);
    }

    private void complain(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof AuthenticationException)) cause = cause.getCause();
        String trouble = failure instanceof Fault
                ? "" + failure.getMessage()
                : "Kafka, for " + settings + ": " + ("" + cause.getMessage()).replaceFirst("\\.?$", ". ")
                        + repairFor(cause);
        if (!trouble.equals(view.trouble())) LOG.warn("{}", trouble);
        LOG.debug("The cause:", failure);
        show(view.placement(), view.confirmedNanos(), trouble);
    }

    private String repairFor(Throwable cause) {
        if (cause instanceof FencedInstanceIdException)
            return "Another daemon calls itself " + host + " too: give each its own cluster_host.";
        if (cause instanceof AuthenticationException)
            return "Correct cluster.security.protocol and the cluster.ssl.* and cluster.sasl.* keys, and reload.";
        if (cause instanceof AuthorizationException) return "Grant the rights that docs/cluster.md lists.";
        return "Check that the brokers are up, and the cluster's keys in agents.cfg.";
    }

    private Map<String, Object> groupSettings() {
        var group = new HashMap<>(client);
        int timeoutMillis = (int) settings.timeout().toMillis();
        // The newer protocol takes no assignor from the client, and its time-out is 45 s or more.
        group.put("group.protocol", "classic");
        group.put("group.id", "tailrace-cluster-" + settings.name());
        group.put(
                "group.instance.id",
                UUID.nameUUIDFromBytes(host.getBytes(UTF_8)).toString());
        group.put("partition.assignment.strategy", List.of(Assignor.class));
        group.put(Assignor.PARTY, party);
        group.put("session.timeout.ms", timeoutMillis);
        group.put("max.poll.interval.ms", 2 * timeoutMillis);
        group.put("heartbeat.interval.ms", HEARTBEAT_MILLIS);
        group.put("enable.auto.commit", false);
        group.put("auto.offset.reset", "earliest");
        group.put("allow.auto.create.topics", false);
        return group;
    }
}
