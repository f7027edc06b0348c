package dev.tailrace.e2e.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Programs;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code tailpub install}, from a repository in a folder. */
class InstallTest {
    private static final String STEM = "repository/io/debezium/debezium-connector-db2/1/debezium-connector-db2-1";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void namesTheMissingDriverAndKeepsWhatItHasWhenAChecksumIsWrong() throws Exception {
        var jar = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(jar)) {
            zip.putNextEntry(new ZipEntry("io/debezium/connector/db2/Db2Connector.class"));
        }
        publish(".jar", jar.toByteArray());
        publish(".pom", """
                <project><modelVersion>4.0.0</modelVersion>
                <groupId>io.debezium</groupId><artifactId>debezium-connector-db2</artifactId><version>1</version>
                <dependencies><dependency><groupId>com.ibm.db2</groupId><artifactId>jcc</artifactId><version>1</version></dependency></dependencies>
                </project>""".getBytes(UTF_8));
        Path folder = rig.programs().folder().resolve("plugins/db2");
        rig.programs().write("db2.cfg", """
                name=db2
                [source]
                type=debezium
                connector=db2
                plugins=plugins
                url=db2://127.0.0.1:%d/SHOP
                include=SHOP.*
                [target]
                type=file
                directory=out
                [format]
                encoding=json
                """.formatted(Ports.free()));

        assertThat(check()).contains("not installed", "tailpub install db2");
        rig.programs()
                .write(
                        "settings.xml",
                        "<settings><mirrors><mirror><id>ours</id><mirrorOf>*</mirrorOf><url>" + repository()
                                + "</url></mirror></mirrors></settings>");
        assertThat(install("--settings=settings.xml").succeeded().out()).contains("com.ibm.db2:jcc:");
        assertThat(check()).contains("com.ibm.db2:jcc:", folder.toString());

        Files.writeString(rig.programs().folder().resolve(STEM + ".jar"), "changed on the way");
        Child refused = install("--repository=" + repository());
        assertThat(refused.exitStatus()).isEqualTo(78);
        assertThat(refused.err()).contains("Checksum validation failed", "debezium-connector-db2");
        assertThat(folder.resolve("lib/debezium-connector-db2-1.jar")).hasBinaryContent(jar.toByteArray());
    }

    @Test
    void theBaseInstallationHasNeitherConnectNorTheInstaller() {
        assertThat(Programs.INSTALLATION.resolve("lib").toFile().list())
                .anyMatch(name -> name.startsWith("kafka-clients"))
                .noneMatch(name -> name.matches("(connect-|debezium-|maven-|tailrace-source).*"));
    }

    private String check() {
        Child check = rig.programs().run("tailpub", "check", "db2.cfg");
        assertThat(check.exitStatus()).isEqualTo(78);
        return check.err();
    }

    private URI repository() {
        return rig.programs().folder().resolve("repository").toUri();
    }

    private Child install(String from) {
        return rig.programs()
                .run(
                        "tailpub",
                        "install",
                        "db2",
                        "--plugins=plugins",
                        "--artifact=io.debezium:debezium-connector-db2:1",
                        from);
    }

    private void publish(String ending, byte[] content) throws Exception {
        rig.programs()
                .write(
                        STEM + ending + ".sha1",
                        HexFormat.of()
                                .formatHex(MessageDigest.getInstance("SHA-1").digest(content)));
        Files.write(rig.programs().folder().resolve(STEM + ending), content);
    }
}
