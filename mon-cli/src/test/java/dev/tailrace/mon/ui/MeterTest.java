package dev.tailrace.mon.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.link.PublisherStatus.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MeterTest {
    private static final long SECOND = 1_000_000_000L;

    private final Meter meter = new Meter();

    @Test
    void theRateIsOfTheLastReadingsOfOneProcess() {
        meter.read(7L, List.of(table("a", 1000)), 0);
        meter.read(7L, List.of(table("a", 1000)), 0);
        assertThat(meter.rate()).as("one reading, seen twice").isNull();

        meter.read(7L, List.of(table("a", 1050), table("new", 5)), 2 * SECOND);
        assertThat(meter.tableRates()).isEqualTo(Map.of("a", 100.0, "new", 10.0));
        assertThat(meter.rate()).isEqualTo(110.0);

        for (int second = 3; second <= 5; second++) meter.read(7L, List.of(table("a", 1050)), second * SECOND);
        assertThat(meter.rate()).isZero();

        meter.read(8L, List.of(table("a", 9000)), 6 * SECOND);
        assertThat(meter.rate()).as("after a restart").isNull();
    }

    private static Table table(String name, long each) {
        return new Table(name, name, each, each, each, 0, each, 0, null, null);
    }
}
