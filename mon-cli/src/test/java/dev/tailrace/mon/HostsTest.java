package dev.tailrace.mon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
    @TempDir
    Path folder;

    @Test
    void aFileAsPeopleSaveItNamesEachHostOnce() throws IOException {
        assertThat(read("\uFEFF# east\r\nDB1\r\n\r\n //db2:9/ \t# spare\r\n[::1]\u00a0\r\ndb0:7\r\ndb1:7"))
                .containsExactly("db0:7", "db1:7", "db2:9", "[::1]:7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db2 db3", "db2,db3", "2627", "db2:99999", "http://db2", "::1", "c2VjcmV0="})
    void aBadLineIsNamedButNotQuoted(String line) {
        assertThatThrownBy(() -> read("db1\n" + line))
                .hasMessageContaining("hosts:2: ")
                .hasMessageNotContaining("c2VjcmV0");
    }

    @Test
    void noHostAndTooManyAreRefused() {
        assertThatThrownBy(() -> read("# none\n")).hasMessageContaining("names no host");
        String many = IntStream.rangeClosed(1, Hosts.MAX).mapToObj(i -> "h" + i).collect(Collectors.joining("\n"));
        assertThatThrownBy(() -> read(many)).hasMessageContaining("limit is 1000");
    }

    private List<String> read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), text);
        return Hosts.of(CommandWords.parse("status", "//db0", "--hosts=" + file, "-s", "7")).stream()
                .map(Address::toString)
                .toList();
    }
}
