package dev.tailrace.mon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.link.PublisherStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TailmonTest {
    @ParameterizedTest
    @CsvSource({
        "start shop, localhost:2626, shop",
        "-s 7 start //DB1/Shop, db1:7, Shop",
        "stop //db1:7/a //db1:7/b, db1:7, a b",
        "stop //[::1]:7 --all, [::1]:7, *",
        "inventory //127.0.0.1/ --service=7, localhost:7, ''",
        "trust //db1 //key=, db1:2626, //key="
    })
    void hostsAndAgentsAreTakenApart(String line, String address, String operands) {
        CommandWords words = CommandWords.parse(line.split(" ", -1));
        assertThat(words.address()).hasToString(address);
        assertThat(String.join(" ", words.operands())).isEqualTo(operands);
    }

    @ParameterizedTest
    @CsvSource({
        "stop, missing",
        "stop a --all, either",
        "stop //a/x //b/y, one host",
        "shutdown shop, too many",
        "inventory //a //b/shop, too many",
        "shutdown //a //b, one host",
        "stop a --dry-run, does not apply",
        "reload --dryrun, Did you mean --dry-run?",
        "inventory -s 0, not a port"
    })
    void misuseIsExplained(String line, String message) {
        assertThatThrownBy(() -> CommandWords.parse(line.split(" ", -1))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @EnumSource
    void theExamplesInTheHelpParse(Verb verb) {
        for (String example : verb.examples()) {
            assertThat(Help.about(verb)).contains(example);
            String[] words = example.replaceAll("^tailmon | >.*", "").split(" ", -1);
            assertThat(CommandWords.parse(words).verb()).isEqualTo(verb);
        }
    }

    @Test
    void aReportStaysInItsFolder(@TempDir Path home) throws IOException {
        Path out = home.resolve("out");
        var names = Map.of(
                "../up.avsc", "{}", home + "/absolute", "{}", "..", "{}", "é".repeat(200), "{}", "a.t.avsc", "{}");
        List<Path> files = SchemaFiles.write(names, out);
        assertThat(files).contains(out.resolve("a.t.avsc"));
        assertThat(out.toFile().list()).hasSize(5).allMatch(name -> name.endsWith(".avsc"));
        assertThat(home.toFile().list()).containsExactly("out");

        Files.createSymbolicLink(out.resolve("link.avsc"), home.resolve("outside"));
        assertThatThrownBy(() -> SchemaFiles.write(Map.of("link", "{}"), out)).isInstanceOf(IOException.class);
    }

    @Test
    void aLoadShowsItsProgressAndTimeLeft() {
        assertThat(Views.progress("public.t", new PublisherStatus.Load("refresh", "reading", 2500, 10_000L, 200L)))
                .isEqualTo("public.t: refresh, reading, 2,500 of about 10,000 rows (25%), 3 min left");
    }
}
