package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.MySqlFlavor;
import dev.tailrace.testbed.MySqlServer;
import dev.tailrace.testbed.PostgresServer;
import dev.tailrace.testbed.Scratch;
import dev.tailrace.testbed.SelfSigned;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers that the cases share. Each starts on first use and ends with the JVM. */
final class Servers {
    private @Nullable KafkaBroker kafka;
    private final Scratch scratch = new Scratch("servers");
    private final SelfSigned own = SelfSigned.make("bench");
    private final Map<Boolean, PostgresServer> postgres = new HashMap<>();
    private final Map<MySqlFlavor, MySqlServer> mySql = new EnumMap<>(MySqlFlavor.class);

    MySqlServer mySql(MySqlFlavor flavor) {
        return mySql.computeIfAbsent(flavor, absent -> MySqlServer.launch(flavor, "--innodb-buffer-pool-size=1G"));
    }

    KafkaBroker kafka() {
        if (kafka == null)
            kafka = KafkaBroker.launchForBenchmark(
                    "listener.security.protocol.map=CONTROLLER:PLAINTEXT,DIRECT:PLAINTEXT,FRONT:SSL",
                    "ssl.keystore.type=PEM",
                    "ssl.keystore.location=" + scratch.write("broker.pem", own.key() + own.certificate()));
        return kafka;
    }

    /** The file of the certificate that the broker's listener FRONT and a PostgreSQL with TLS present. */
    Path certificate() {
        return scratch.write("trusted.pem", own.certificate());
    }

    static Map<String, String> tlsClient(KafkaBroker broker, Path trusted) {
        return Map.of(
                "bootstrap.servers",
                broker.frontServers(),
                "security.protocol",
                "SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                trusted.toString());
    }

    /** One server has no TLS, since clients prefer it wherever it is offered. */
    PostgresServer postgres(boolean tls) {
        return postgres.computeIfAbsent(tls, this::launchPostgres);
    }

    private PostgresServer launchPostgres(boolean tls) {
        // A checkpoint or a vacuum would hit one contender and spare the other.
        PostgresServer server = PostgresServer.launch(
                PostgresServer.DEFAULT_VERSION, "max_wal_size = 20GB", "checkpoint_timeout = 1d", "autovacuum = off");
        if (tls) {
            server.stop();
            server.writeDataFile("server.crt", own.certificate());
            server.writeDataFile("server.key", own.key());
            server.configure("ssl = on");
            server.start();
        }
        return server;
    }
}
