package dev.tailrace.e2e.daemon;

import static dev.tailrace.control.messages.AgentState.FAILED;
import static dev.tailrace.control.messages.AgentState.RUNNING;
import static dev.tailrace.control.messages.AgentState.STANDBY;
import static dev.tailrace.control.messages.AgentState.STOPPED;
import static dev.tailrace.testbed.cluster.Host.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.AgentLink;
import dev.tailrace.control.link.Lease;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Counter;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import dev.tailrace.testbed.cluster.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Three daemons share one publisher through every kind of loss, under writes. */
class ClusterTest {
    private static final String PUBLISHER_LOG = "logs/agents/" + AGENT + ".log";

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Host> hosts = new ArrayList<>();
    private TopicReader tail;
    private Host active;

    @Test
    void eachChangeIsPublishedOnceWhicheverHostHasTheAgent() throws Exception {
        rig.database().execute(Counter.CREATE);
        rig.own(rig.kafka().proxy()::heal);
        addHost(rig.kafka().proxiedServers());
        addHost(rig.kafka().bootstrapServers());
        addHost(rig.kafka().bootstrapServers());
        tail = rig.reader(Counter.TABLE);
        try (Admin admin = rig.kafka().admin()) {
            ConfigResource board = aBoardWhoseRecordsHaveExpired(admin);
            theFirstHostKeepsTheAgentAndCannotBeDrainedAlone();
            assertThat(admin.describeConfigs(List.of(board))
                            .all()
                            .get()
                            .get(board)
                            .get("cleanup.policy")
                            .value())
                    .isEqualTo("compact");
            Counter counter = rig.own(new Counter(rig.database()));
            aHostThatIsCutOffIsReplacedAndItsStopYieldsToALaterStart();
            aFrozenHostIsReplacedAndYieldsWhenItThaws();
            aPublisherWithNoLeaseFencesNobody();
            Host dead = aDeadHostIsReplaced();
            aStopHoldsOnAHostThatMissedIt(dead);
            aDrainHandsOverPastAHostThatCannotStartIt();
            aHaltHoldsEverywhere();
            aReloadAndANewDaemonMoveNothing();
            aShutdownHandsOverWithoutTheTimeout();
            assertThat(counter.finish(rig.reader(Counter.TABLE))).isPositive();
        } catch (RuntimeException | AssertionError e) {
            hosts.forEach(host -> System.err.println(host.report()));
            throw e;
        }
    }

    private ConfigResource aBoardWhoseRecordsHaveExpired(Admin admin) throws Exception {
        String topic = "_tailrace.cluster." + rig.config().name() + ".board";
        rig.kafka().createTopic(topic, 1, Map.of("cleanup.policy", "delete"));
        Map<String, Object> client = Map.of("bootstrap.servers", rig.kafka().bootstrapServers());
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(topic, "report/gone", null)).get();
        }
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    private void theFirstHostKeepsTheAgentAndCannotBeDrainedAlone() {
        active = hosts.get(0);
        active.start();
        long pid = active.await(RUNNING).pid();
        assertThat(refusal(active, Request.of(Command.DRAIN))).contains("no other host can run " + AGENT);
        others().forEach(Host::start);
        for (Host host : others())
            assertThat(host.awaitStandbyFor(active).activeHost()).startsWith(active.name());
        assertThat(active.view().pid()).isEqualTo(pid);
    }

    private void aHostThatIsCutOffIsReplacedAndItsStopYieldsToALaterStart() {
        Proxy network = rig.kafka().proxy();
        awaitProgress();
        network.blackHole();
        Host cut = awaitSuccessor();
        assertThat(cut.await("cut off", view -> view.concerns().toString().contains("not heard from the cluster"))
                        .health())
                .isEqualTo(Health.YELLOW);
        undisturbedBy(() -> {
            assertThat(refusal(cut, Request.of(Command.STOP, AGENT))).contains("this host alone");
            order(active, Request.of(Command.START, AGENT));
            network.heal();
            cut.awaitStandbyFor(active);
        });
    }

    /** The publisher wakes first, so it is not its daemon that keeps it from fencing back. */
    private void aFrozenHostIsReplacedAndYieldsWhenItThaws() {
        long stale = active.view().pid();
        active.signal(Signal.STOP);
        Host frozen = awaitSuccessor();
        undisturbedBy(() -> {
            Signal.CONT.send(stale);
            Wait.until("the stale publisher to end", () -> !Site.isAlive(stale));
            frozen.signal(Signal.CONT);
            assertThat(frozen.awaitStandbyFor(active).health()).isEqualTo(Health.GREEN);
        });
        assertThat(frozen.read("logs/tailraced.log")).doesNotContain("FAILED");
    }

    /** As one that was frozen before it first connected, which no stored owner would deter. */
    private void aPublisherWithNoLeaseFencesNobody() {
        rig.programs().setEnvironment(Lease.VARIABLE, "yes");
        rig.programs().setEnvironment(AgentLink.VARIABLE, rig.programs().folder() + "/link");
        try (Child stale =
                rig.programs().start("tailpub", "run", others().get(0).publisher.save())) {
            undisturbedBy(() -> stale.awaitOutput("Waiting for the cluster to confirm"));
        }
    }

    private Host aDeadHostIsReplaced() {
        active.signal(Signal.KILL);
        return awaitSuccessor();
    }

    private void aStopHoldsOnAHostThatMissedIt(Host dead) {
        Host standby = others().stream().filter(host -> host != dead).findAny().orElseThrow();
        long pid = active.view().pid();
        order(standby, Request.of(Command.STOP, AGENT));
        assertThat(Site.isAlive(pid)).isFalse();
        dead.start();
        for (Host host : hosts) assertThat(host.await(STOPPED).reason()).startsWith("stopped by");

        var override = new Request(
                Command.START, List.of(AGENT), List.of(), null, null, Request.RestartMode.SNAPSHOT, null, null);
        assertThat(refusal(standby, override)).contains("Give this command to " + active.name());
        assertThat(order(dead, Request.of(Command.START, AGENT))).contains("RUNNING", active.name());
        assertThat(active.view().state()).isEqualTo(RUNNING);
    }

    private void aDrainHandsOverPastAHostThatCannotStartIt() {
        Host faulty = others().get(0);
        faulty.publisher.set("source", "password_file", "missing.password").save();
        String said = active.tailmon("drain").succeeded().out();
        assertThat(active.view().state()).isEqualTo(STANDBY);
        Host drained = awaitSuccessor();
        assertThat(said).contains(AGENT + " is RUNNING on " + active.name());
        undisturbedBy(() -> {
            assertThat(faulty.view().concerns().toString()).contains("could not start it", "missing.password");
            faulty.publisher.unset("source", "password_file").save();
            order(faulty, Request.of(Command.RELOAD));
            faulty.awaitStandbyFor(active);
            assertThat(drained.view().reason()).endsWith("drained");
            drained.tailmon("drain", "--cancel").succeeded();
            assertThat(drained.view().reason()).doesNotContain("drained");
        });
    }

    private void aHaltHoldsEverywhere() {
        active.publisher.set("target", "delivery", "at_least_once").save();
        assertThat(refusal(active, Request.of(Command.RELOAD))).contains("only an exactly-once Kafka publisher");
        assertThat(refusal(others().get(0), Request.of(Command.RESTART, AGENT))).contains("delivery=exactly_once");
        for (Host host : hosts) assertThat(host.await(FAILED).repair()).contains("delivery=exactly_once");
        active.publisher.unset("target", "delivery").save();
        order(others().get(1), Request.of(Command.START, AGENT));
        others().forEach(host -> host.awaitStandbyFor(active));
    }

    private void aReloadAndANewDaemonMoveNothing() {
        undisturbedBy(() -> {
            active.edit(text -> text.replace("cluster_timeout=6s", "cluster_timeout=20m"));
            assertThat(order(active, Request.of(Command.RELOAD))).contains("joins cluster");
            order(active, Request.of(Command.START, AGENT));
            order(active, Request.of(Command.SHUTDOWN).with(Request.Flag.KEEP_AGENTS));
            active.start();
            assertThat(order(active, Request.of(Command.START, AGENT))).contains(active.name());
        });
    }

    private void aShutdownHandsOverWithoutTheTimeout() {
        order(active, Request.of(Command.SHUTDOWN));
        awaitSuccessor();
    }

    private void addHost(String servers) {
        Programs programs = rig.own(new Programs().withQuickJvms());
        var config = new PublisherFile(programs.folder(), rig.config().name(), rig.database(), rig.kafka())
                .set("source", "snapshot", "never")
                .set("format", "encoding", "json");
        hosts.add(new Host(programs, "127.0.0." + (hosts.size() + 1), config, servers, "cluster_timeout=6s"));
    }

    private List<Host> others() {
        return hosts.stream().filter(host -> host != active).toList();
    }

    /** Returns the host that had the agent. */
    private Host awaitSuccessor() {
        Host former = active;
        active = Host.awaitActive(others());
        awaitProgress();
        return former;
    }

    /** A publisher that is fenced, or loses its slot, says that it reconnects. */
    private void undisturbedBy(Runnable event) {
        long pid = active.view().pid();
        int logged = active.read(PUBLISHER_LOG).length();
        event.run();
        awaitProgress();
        assertThat(active.view().pid()).isEqualTo(pid);
        assertThat(active.read(PUBLISHER_LOG).substring(logged)).doesNotContain("Reconnecting");
    }

    private void awaitProgress() {
        tail.drain(record -> {});
        Wait.until("a new message", () -> !tail.poll().isEmpty());
    }

    private static String order(Host host, Request request) {
        return answer(host, request, Outcome.DONE);
    }

    private static String refusal(Host host, Request request) {
        return answer(host, request, Outcome.FAILED);
    }

    private static String answer(Host host, Request request, Outcome expected) {
        Reply reply = host.ask(request);
        assertThat(reply.outcome()).as("%s", reply).isEqualTo(expected);
        return String.join(" ", reply.lines());
    }
}
