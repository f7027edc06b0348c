package dev.tailrace.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.messages.AgentState;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.SelfSigned;
import dev.tailrace.testbed.Wait;
import dev.tailrace.testbed.cluster.Host;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** TLS, SCRAM and the rights of docs/publisher.md and docs/cluster.md, on a broker that allows nothing else. */
class KafkaSecurityTest extends PublisherTest {
    private static final String MODULE = "org.apache.kafka.common.security.scram.ScramLoginModule required";
    private static final String PASSWORD = "s3cret";

    @Test
    void theDocumentedSettingsAndRightsAreEnough() throws Exception {
        SelfSigned own = SelfSigned.make("broker");
        launchBroker(own);
        rig.programs().write("ca.pem", own.certificate());
        rig.programs().write("other.pem", SelfSigned.make("broker").certificate());
        rig.programs().setEnvironment("TAILRACE_DEBUG", "1");
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        config().unset("format", "encoding")
                .set("target", "bootstrap.servers", rig.kafka().proxiedServers())
                .set("target", "security.protocol", "SASL_SSL")
                .set("target", "sasl.mechanism", "SCRAM-SHA-512")
                .set("target", "sasl.jaas.config_file", "login")
                .set("target", "ssl.truststore.type", "PEM")
                .set("target", "ssl.truststore.location", "other.pem");
        logIn("writer", PASSWORD + "-wrong");
        assertThat(refusal()).contains("SSL handshake failed", "ssl.truststore.location");
        config().set("target", "ssl.truststore.location", "ca.pem");
        assertThat(refusal()).contains("invalid credentials", "sasl.");

        String name = config().name();
        String ownTopics = "_tailrace." + name + ".";
        logIn("writer", PASSWORD);
        assertThat(refusal()).contains(ownTopics + "state", "docs/publisher.md");
        allow("writer", ResourceType.TOPIC, ownTopics, AclOperation.CREATE, AclOperation.READ, AclOperation.WRITE);
        allow("writer", ResourceType.TOPIC, name + ".", AclOperation.CREATE, AclOperation.WRITE);
        assertThat(refusal()).contains("tailrace-" + name, "docs/publisher.md");
        allow("writer", ResourceType.TRANSACTIONAL_ID, "tailrace-" + name, AclOperation.WRITE);
        assertThat(catchUp().err()).doesNotContain(PASSWORD);

        logIn("reader", PASSWORD);
        allow("reader", ResourceType.TOPIC, ownTopics, AclOperation.READ);
        allow("reader", ResourceType.TOPIC, name + ".", AclOperation.READ);
        assertThat(rig.tailpub("tail").succeeded().json().at("/key/id").asInt()).isEqualTo(1);

        logIn("writer", PASSWORD);
        allow("writer", ResourceType.TOPIC, ownTopics, AclOperation.DELETE);
        rig.tailpub("drop", "--yes").succeeded();

        aDaemonJoinsItsCluster();
    }

    private void aDaemonJoinsItsCluster() throws Exception {
        var host = new Host(rig.programs(), "127.0.0.1", config(), rig.kafka().proxiedServers(), """
                cluster.security.protocol=SASL_SSL
                cluster.sasl.mechanism=SCRAM-SHA-512
                cluster.sasl.jaas.config_file=login
                cluster.ssl.truststore.type=PEM
                cluster.ssl.truststore.location=ca.pem""");
        host.edit(text -> text.replace("auto_start=yes", ""));
        host.start();
        host.await("refused", view -> view.concerns().toString().contains("docs/cluster.md"));
        String board = "_tailrace.cluster." + config().name() + ".board";
        allow("writer", ResourceType.GROUP, "tailrace-cluster-" + config().name(), AclOperation.READ);
        rig.kafka().createTopic(board, 1, Map.of("cleanup.policy", "compact,delete"));
        allow(
                "writer",
                ResourceType.TOPIC,
                board,
                AclOperation.CREATE,
                AclOperation.READ,
                AclOperation.WRITE,
                AclOperation.DESCRIBE_CONFIGS);
        host.await("refusing the topic", view -> view.concerns().toString().contains("Set it to compact"));
        try (Admin admin = rig.kafka().admin()) {
            admin.deleteTopics(List.of(board)).all().get();
        }
        host.await(AgentState.STOPPED);
        host.tailmon("stop", Host.AGENT).succeeded();
        assertThat(host.report()).doesNotContain(PASSWORD);
    }

    private void launchBroker(SelfSigned certificate) throws Exception {
        rig.use(KafkaBroker.launch(
                "listener.security.protocol.map=CONTROLLER:PLAINTEXT,DIRECT:PLAINTEXT,FRONT:SASL_SSL",
                "sasl.enabled.mechanisms=SCRAM-SHA-512",
                "listener.name.front.scram-sha-512.sasl.jaas.config=" + MODULE + ";",
                "ssl.keystore.type=PEM",
                "ssl.keystore.location="
                        + rig.programs().write("broker.pem", certificate.key() + certificate.certificate()),
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS"));
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        try (Admin admin = rig.kafka().admin()) {
            for (String user : List.of("writer", "reader"))
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, scram, PASSWORD)))
                        .all()
                        .get();
        }
    }

    private void allow(String user, ResourceType type, String name, AclOperation... operations) throws Exception {
        var resource = new ResourcePattern(type, name, name.endsWith(".") ? PatternType.PREFIXED : PatternType.LITERAL);
        try (Admin admin = rig.kafka().admin()) {
            for (AclOperation operation : operations) {
                var rule = new AclBinding(
                        resource, new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
                admin.createAcls(List.of(rule)).all().get();
                Wait.until(
                        "the rule to apply",
                        () -> !admin.describeAcls(rule.toFilter())
                                .values()
                                .get()
                                .isEmpty());
            }
        }
    }

    private void logIn(String user, String password) {
        rig.programs().write("login", "%s\n username=\"%s\"\n password=\"%s\";\n".formatted(MODULE, user, password));
    }

    /** The last two lines, which are all that is said without debugging. */
    private String refusal() {
        Child publisher = runUntilCaughtUp();
        assertThat(publisher.exitStatus()).as(publisher.err()).isEqualTo(78);
        assertThat(publisher.err()).doesNotContain(PASSWORD);
        return publisher.err().substring(publisher.err().lastIndexOf("tailpub: "));
    }
}
