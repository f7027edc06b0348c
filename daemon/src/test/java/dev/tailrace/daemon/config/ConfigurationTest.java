package dev.tailrace.daemon.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private static final Path ROOT = Path.of(System.getProperty("tailrace.root"));
    private static final String CLEAN = """
            message_file=../logs/daemon.log
            [Shop]
            program=tailpub
            args=run données/shop.cfg
            stderr_file=out/é.rpt
            auto_start=yes
            [job]
            program=bin/job
            type=engine
            """;

    @Test
    void theSamplesLoad(@TempDir Path folder) throws IOException {
        Files.copy(ROOT.resolve("agents.cfg.sample"), folder.resolve("agents.cfg"));
        Files.copy(ROOT.resolve("acl.cfg.sample"), folder.resolve("acl.cfg"));
        Files.createFile(folder.resolve("nacl_auth_keys"));
        List<AgentSpec> agents = Configuration.read(folder).agents();
        assertThat(agents.get(0).invocation().publisherFile()).contains("shop.cfg");
        assertThat(agents.get(1).invocation().arguments()).containsExactly("--title", "Daily sales", "--days", "1");
    }

    @Property(seed = "1", tries = 200)
    void aFileAsPeopleSaveItEqualsTheCleanOne(@ForAll long seed) {
        var random = new Random(seed);
        var text = new StringBuilder();
        for (String line : CLEAN.lines().toList()) {
            String[] parts = line.split("=", 2);
            if (parts.length == 2) {
                String value = parts[1].replace("yes", pick(random, "YES", "true", "Yes"));
                line = pick(random, parts[0], parts[0].toUpperCase(Locale.ROOT))
                        + pick(random, "=", " = ", "\t=")
                        + value.replace("/", pick(random, "/", "\\")).replace("engine", "Engine");
            }
            String end = pick(random, "\n", "\r\n");
            text.append(pick(random, "", end, "# a=b" + end, "  ; [x]" + end, "-- note" + end));
            text.append(pick(random, "", "  ", "\t", "\u00a0") + line + pick(random, "", " ") + end);
        }
        assertThat(parse(text.toString())).isEqualTo(parse(CLEAN));
    }

    @Property(seed = "1")
    void aMangledFileIsReadOrExplained(@ForAll long seed) {
        var random = new Random(seed);
        var text = new StringBuilder(CLEAN);
        for (int i = 0; i < 4; i++) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(8),
                    pick(random, "", "[", "]", "=", "\n", "'", "\\", ":", "\n[]\n", "\u001b", "\n[ ]\n"));
        }
        try {
            assertThat(parse(text.toString())).isNotEmpty();
        } catch (Fault fault) {
            assertThat(fault.problem()).containsPattern("^/d/agents.cfg:\\d+: ");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    auto_strat=yes          | agents.cfg:10: [job] auto_strat: unknown key. Did you mean auto_start?
                    TYPE=program            | [job] TYPE: this key is already set at line 9
                    [job]                   | already at line 7
                    service=1               | Move it above the first [section]
                    restart=sometimes       | on-failure, always, never
                    args=--password 'secret | is opened and never closed
                    env.A-B=secret          | not a variable's name
                    [a/b]                   | cannot be an agent's name
                    [new]                   | program is missing
                    """)
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> parse(CLEAN + line))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    cluster=c;cluster_servers=k:1 | sleep   | type=kafka             | this is not tailpub run
                    cluster=c;cluster_servers=k:1 | tailpub | Type = File            | p.cfg says Type=File
                    cluster=c;cluster_servers=k:1 | tailpub | delivery=at-least-once | p.cfg says delivery
                    listen=127.0.0.1              | tailpub | type=kafka             | in no cluster
                    cluster=c                     | tailpub | type=kafka             | cluster_servers is missing
                    cluster_servers=k:1           | tailpub | type=kafka             | cluster is missing
                    cluster=c;cluster_servers=k   | tailpub | type=kafka             | Write HOST:PORT
                    cluster=a/b;cluster_servers=k:1 | tailpub | type=kafka           | letters, digits
                    cluster=c;cluster_servers=k:1;cluster_timeout=1s | tailpub | type=kafka | Write 6s
                    cluster=c;cluster_servers=k:1;cluster.ssl.protocol=TLS | tailpub | type=kafka | without cluster.security.protocol
                    """)
    void whatCannotBeClusteredIsRefused(
            String global, String program, String target, String message, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("p.cfg"), "[target]\n" + target);
        Files.writeString(
                folder.resolve("agents.cfg"),
                global.replace(';', '\n') + "\n[p]\nclustered=yes\nargs=run p.cfg\nprogram=" + program);
        assertThatThrownBy(() -> Configuration.read(folder)).hasMessageContaining(message);
    }

    @Test
    void aPublisherMayNotSkipAtEveryStart() {
        for (String option : List.of("--restart=from_end", "--restart snapshot", "--skip=0/1")) {
            assertThatThrownBy(() -> parse(CLEAN.replace("shop.cfg", "shop.cfg " + option)))
                    .hasMessageContaining("after every crash");
        }
    }

    @Property(seed = "1")
    void quotedArgumentsComeBackAsTheyWere(@ForAll @Size(max = 4) List<String> words) {
        String quoted = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        assertThat(Arguments.split(quoted)).isEqualTo(words);
    }

    @Test
    void argumentsAreSplitAndNotExpanded() {
        assertThat(Arguments.split("a\\ b \"c \\\" $d\" '' * `e`;f C:\\x"))
                .containsExactly("a b", "c \" $d", "", "*", "`e`;f", "C:\\x");
    }

    private static List<Object> parse(String text) {
        ConfigFile file = ConfigFile.parse(Path.of("/d/agents.cfg"), text);
        DaemonSettings settings = DaemonSettings.from(file.global(), Path.of("/d"));
        return List.of(
                settings,
                file.sections().stream()
                        .map(section -> AgentSpec.from(section, settings))
                        .toList());
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
