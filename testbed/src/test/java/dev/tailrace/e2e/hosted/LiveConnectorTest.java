package dev.tailrace.e2e.hosted;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.e2e.Events;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Connectors;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kills a publisher under writes to a server of your own. docs/debezium.md says how to run it. */
@EnabledIfSystemProperty(named = "live.url", matches = ".+")
class LiveConnectorTest {
    private static final int ROUNDS = 3;
    private static final int ROWS = 200;

    @RegisterExtension
    final Rig rig = new Rig();

    private final String connector = required("connector");
    private final String table = required("table");

    @Test
    void losesNothingToKillsUnderWrites() throws Exception {
        String artifact = System.getProperty("live.artifact");
        String plugins = Connectors.install(connector, artifact == null ? "--with-driver" : "--artifact=" + artifact);
        String[] name = table.split("\\.", 2);
        PublisherFile config = new PublisherFile(rig.programs().folder(), "live", name[0], rig.kafka())
                .set("source", "type", "debezium")
                .set("source", "connector", connector)
                .set("source", "plugins", plugins)
                .set("source", "url", required("url"))
                .set("source", "user", required("user"))
                .set("source", "password", password())
                .set("source", "include", table)
                .set("format", "encoding", "json");
        System.getProperties().stringPropertyNames().stream()
                .filter(key -> key.startsWith("live.source."))
                .forEach(key -> config.set("source", key.substring("live.source.".length()), System.getProperty(key)));
        TopicReader reader = rig.own(new TopicReader(rig.kafka(), config.topic(name[1])));

        try (Connection connection = connect(Path.of(plugins, connector, "lib"));
                Statement statement = connection.createStatement()) {
            int id = 0;
            statement.execute("INSERT INTO " + table + " VALUES (0)");
            for (int round = 0; round <= ROUNDS; round++) {
                Child publisher = rig.programs().start("tailpub", "run", config.save());
                int last = id;
                publisher.await("row " + last, () -> {
                    return ids(new Events(reader.await(0))).contains(last);
                });
                for (int row = 0; row < ROWS && round < ROUNDS; row++) {
                    statement.execute("INSERT INTO " + table + " VALUES (" + ++id + ")");
                    if (row == ROWS / 2) publisher.kill();
                }
            }
            assertThat(ids(new Events(reader.all())))
                    .containsAll(IntStream.rangeClosed(0, id).boxed().toList());
        }
    }

    private static List<Integer> ids(Events events) {
        return events.envelopes().stream()
                .map(envelope -> envelope.get("after").elements().next().asInt())
                .toList();
    }

    private Connection connect(Path lib) throws Exception {
        var jars = new ArrayList<URL>();
        for (var jar : lib.toFile().listFiles()) jars.add(jar.toURI().toURL());
        var login = new Properties();
        login.putAll(Map.of("user", required("user"), "password", password()));
        for (Driver driver : ServiceLoader.load(Driver.class, rig.own(new URLClassLoader(jars.toArray(URL[]::new))))) {
            if (driver.acceptsURL(required("jdbc"))) return driver.connect(required("jdbc"), login);
        }
        throw new AssertionError("No driver in " + lib + " takes live.jdbc.");
    }

    private static String password() {
        return System.getenv().getOrDefault("LIVE_PASSWORD", "");
    }

    private static String required(String key) {
        return requireNonNull(System.getProperty("live." + key), "-Dlive." + key + " is missing");
    }
}
