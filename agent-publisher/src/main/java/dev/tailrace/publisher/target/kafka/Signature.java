package dev.tailrace.publisher.target.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.publisher.model.Header;
import dev.tailrace.publisher.model.Message;
import java.util.Arrays;
import java.util.List;

/**
 * The header that names the publisher where the layout does not. A topic may be shared, as by the shards of one table,
 * and a refresh must not retract the other publishers' rows.
 */
final class Signature {
    private static final String HEADER = "tailrace.publisher";

    private final byte[] name;
    private final List<Header> headers;

    Signature(String publisher, boolean layoutNamesPublisher) {
        name = publisher.getBytes(UTF_8);
        headers = layoutNamesPublisher ? List.of() : List.of(new Header(HEADER, name));
    }

    List<Header> headers() {
        return headers;
    }

    boolean isOfAnother(Message message) {
        for (Header header : message.headers()) {
            if (header.name().equals(HEADER)) return !Arrays.equals(header.value(), name);
        }
        return false;
    }
}
