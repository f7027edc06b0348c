package dev.tailrace.publisher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Json;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.Format;
import dev.tailrace.publisher.model.Header;
import dev.tailrace.publisher.model.Message;
import dev.tailrace.publisher.model.MessageReader;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.state.State;
import dev.tailrace.publisher.state.TableRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailpub tail}. */
@Command(name = "tail", description = "Print the published messages, decoded, as JSON lines.")
public final class TailCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The publisher's config.")
    private Path file = Path.of("");

    @Option(names = "--table", paramLabel = "SCHEMA.TABLE", description = "Only this table's topic.")
    private @Nullable String table;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing new messages.")
    private boolean follow;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Start at each partition's last N messages, not at its beginning.")
    private long last = Long.MAX_VALUE;

    @Override
    public Integer call() throws IOException {
        PublisherConfig config = PublisherConfig.read(file);
        try (Target target = config.target().connect();
                MessageReader reader = target.read(topics(config, target), Math.max(0, last));
                JsonGenerator json = Json.MAPPER.createGenerator(Dialogue.OUT).setRootValueSeparator(null)) {
            Format format = config.format().open(target.schemas());
            // An error on standard output means that the reader of a pipe has had enough.
            while ((follow || !reader.hasReadBacklog()) && !Dialogue.OUT.checkError()) {
                for (Message message : reader.poll()) print(message, format, json);
                json.flush();
            }
        }
        return 0;
    }

    private List<String> topics(PublisherConfig config, Target target) {
        Collection<TableRecord> tables = new State(target.peekState()).tables();
        List<String> topics = tables.stream()
                .filter(record -> table == null || record.name().toString().equals(table))
                .map(TableRecord::topic)
                .distinct()
                .toList();
        if (!topics.isEmpty()) return topics;
        if (table == null)
            throw Fault.passing(
                    "Publisher " + config.name() + " has not published any table yet.", "Run it first.", null);
        List<String> names =
                tables.stream().map(record -> record.name().toString()).toList();
        throw Fault.passing(
                "Publisher " + config.name() + " has no table " + table + ".",
                "Write SCHEMA.TABLE." + Text.didYouMean(table, names),
                null);
    }

    private static void print(Message message, Format format, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("topic", message.topic());
        json.writeNumberField("partition", message.partition());
        json.writeNumberField("offset", message.offset());
        json.writeFieldName("key");
        json.writeRawValue(message.key() == null ? "null" : format.toJson(message, true));
        json.writeFieldName("value");
        json.writeRawValue(message.value() == null ? "null" : format.toJson(message, false));
        json.writeObjectFieldStart("headers");
        for (Header header : message.headers()) {
            json.writeStringField(header.name(), header.value() == null ? null : new String(header.value(), UTF_8));
        }
        json.writeEndObject();
        json.writeEndObject();
        json.writeRaw('\n');
    }
}
