package dev.tailrace.publisher.source.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.publisher.source.mysql.Savepoints.Savepoint;
import org.junit.jupiter.api.Test;

class SavepointsTest {
    @Test
    void theLatestOfANameIsFoundInMemoryOrOnDisk() {
        try (var savepoints = new Savepoints()) {
            for (int i = 1; i <= 400_000; i++) {
                savepoints.set("s" + i % 300_000, numbered(i));
                if (i % 200_000 == 0) assertThat(savepoints.find("s7")).isEqualTo(numbered(i < 300_000 ? 7 : 300_007));
            }
            assertThat(savepoints.find("s200000")).isEqualTo(numbered(200_000));
            assertThat(savepoints.find("s100000")).isEqualTo(numbered(400_000));
            assertThat(savepoints.find("unlogged")).isEqualTo(numbered(0));
        }
    }

    private static Savepoint numbered(long number) {
        return new Savepoint(new Spool.Mark(number, 2 * number), 3 * number);
    }
}
