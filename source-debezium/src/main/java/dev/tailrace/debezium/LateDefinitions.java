package dev.tailrace.debezium;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.debezium.OffsetPosition.Offset;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Picks what to keep of the schema history that a later snapshot writes. Its definitions are not those at the
 * checkpoint, but a table that the kept history lacks would be loaded and then, by some connectors, never streamed.
 */
final class LateDefinitions {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Set<String> known = new HashSet<>();
    private final Offset checkpoint;

    LateDefinitions(List<String> kept, Offset checkpoint) {
        this.checkpoint = checkpoint;
        for (String entry : kept)
            read(entry)
                    .path("tableChanges")
                    .forEach(change -> known.add(change.path("id").asText()));
    }

    /** The definition of an unknown table, dated back so that a connector reads it when it starts at the checkpoint. */
    Optional<String> keep(String entry) {
        ObjectNode record = read(entry);
        JsonNode change = record.path("tableChanges").path(0);
        if (!change.path("type").asText().equals("CREATE")
                || !known.add(change.path("id").asText())) return Optional.empty();
        record.set("position", JSON.valueToTree(checkpoint.values()));
        return Optional.of(record.toString());
    }

    private static ObjectNode read(String entry) {
        try {
            return (ObjectNode) JSON.readTree(entry);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
