package dev.tailrace.e2e.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Connectors;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** As far as the connectors go whose servers cannot be installed. A connector dials only once its settings are valid. */
class SamplesTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final String closed = Ports.HOST + ":" + Ports.free();

    @ParameterizedTest
    @ValueSource(strings = {"informix", "db2", "oracle", "sqlserver"})
    void installsLoadsAcceptsItsSampleAndReportsAClosedPort(String connector) throws IOException {
        Child check = check(connector, connector.equals("sqlserver") ? "driver.loginTimeout=1\n" : "");

        assertThat(check.exitStatus()).as(check.toString()).isEqualTo(1);
        assertThat(check.err())
                .contains(
                        "The connector " + connector + " cannot connect to " + closed,
                        "Check that the server is running")
                .doesNotContain("\tat ", "s3cret");
    }

    @Test
    void checkReportsWhatTheConnectorRejects() throws IOException {
        Child check = check("informix", "cdc.buffersize=large\n");

        assertThat(check.exitStatus()).as(check.toString()).isEqualTo(78);
        assertThat(check.out()).contains("The connector informix rejects cdc.buffersize");
    }

    private Child check(String connector, String more) throws IOException {
        rig.programs().setEnvironment("TAILRACE_PLUGINS", Connectors.install(connector, "--with-driver"));
        String sample = Files.readString(Programs.INSTALLATION.resolve("samples/" + connector + ".cfg"));
        rig.programs().write("shop.password", "s3cret");
        rig.programs()
                .write(
                        "shop.cfg",
                        sample.replaceFirst("//127\\.0\\.0\\.1:\\d+", "//" + closed)
                                .replace("127.0.0.1:9092", rig.kafka().bootstrapServers())
                                .replace("[format]", more + "[format]"));
        return rig.programs().run("tailpub", "check", "shop.cfg");
    }
}
