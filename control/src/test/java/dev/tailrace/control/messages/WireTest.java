package dev.tailrace.control.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.Health;
import dev.tailrace.control.Json;
import dev.tailrace.control.link.LinkReply;
import dev.tailrace.control.link.PublisherStatus;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    @Property(seed = "1", tries = 200)
    void agreesWithDataBinding(@ForAll String text, @ForAll long number) throws IOException {
        var load = new PublisherStatus.Load(text, text, number, null, number);
        var table = new PublisherStatus.Table(text, text, 1, 2, 3, 4, number, 6, load, null);
        var status = new PublisherStatus(
                text, "1", text, true, text, Health.RED, List.of(text), null, number, 0, number, 1, 2, List.of(table));
        var reply = new LinkReply(false, text, status, Map.of(text, text));
        assertThat(Wire.read(Json.bytes(reply), LinkReply.class)).isEqualTo(reply);
        assertThat(Json.parse(Wire.write(reply), LinkReply.class)).isEqualTo(reply);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{'command':'START','agents':[",
                "{'command':'FORMAT','agents':[],'flags':[]}",
                "{'command':'START','agents':[null],'flags':[]}",
                "{'command':'START','agents':[[]],'flags':[]}",
                "{'command':'START','agents':[],'flags':[],'lines':99999999999}"
            })
    void refusesWhatIsNotARequest(String json) {
        byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
        assertThatThrownBy(() -> Wire.read(bytes, Request.class)).isInstanceOf(ProtocolException.class);
    }
}
