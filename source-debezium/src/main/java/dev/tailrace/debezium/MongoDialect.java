package dev.tailrace.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A heartbeat's resume token tells the server's time, and one that stands still shows that nothing more has happened. */
final class MongoDialect implements Dialect {
    /** A token's data is hex that begins with a timestamp: its type, then its seconds. */
    private static final Pattern SECONDS = Pattern.compile("_data\\x00.{4}82(\\p{XDigit}{8})", Pattern.DOTALL);

    private final long startMillis = System.currentTimeMillis();
    private @Nullable Object lastToken;
    private long caughtUpMillis;

    @Override
    public void observe(SourceRecord record) {
        if (!(record.sourceOffset().get("resume_token") instanceof String token)) return;
        if (token.equals(lastToken)) caughtUpMillis = Math.max(caughtUpMillis, startMillis);
        lastToken = token;
        Matcher seconds = SECONDS.matcher(new String(Base64.getDecoder().decode(token), ISO_8859_1));
        if (seconds.find()) caughtUpMillis = Math.max(caughtUpMillis, Long.parseLong(seconds.group(1), 16) * 1000);
    }

    @Override
    public long caughtUpMillis() {
        return caughtUpMillis;
    }
}
