package dev.tailrace.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** What a connector sends for a large value that the log leaves out as unchanged, in each type that it takes. */
final class Placeholder {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();
    private static final String AS_HSTORE = "{\"" + TEXT + "\":\"" + TEXT + "\"}";

    private Placeholder() {}

    static boolean isIn(Object value) {
        if (value instanceof String text) return text.equals(TEXT) || text.equals(AS_HSTORE);
        if (value instanceof Number) return false;
        if (value instanceof byte[] bytes) return Arrays.equals(bytes, BYTES);
        if (value instanceof ByteBuffer bytes) return bytes.equals(ByteBuffer.wrap(BYTES));
        if (value instanceof Map<?, ?> map) return map.containsKey(TEXT);
        if (!(value instanceof List<?> list)) return false;
        if (list.size() == 1) return list.get(0) != null && (AS_UUID.equals(list.get(0)) || isIn(list.get(0)));
        return list.size() == BYTES.length
                && IntStream.range(0, BYTES.length)
                        .allMatch(i -> list.get(i) instanceof Number number && number.longValue() == BYTES[i]);
    }
}
