package dev.tailrace.mon.ui;

import dev.tailrace.mon.ui.Picture.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The samples of the last quarter of an hour. Where there was nothing to measure there is a gap, not a zero. */
final class Trend {
    private static final Duration SPAN = Duration.ofMinutes(15);

    private final Deque<Sample> samples = new ArrayDeque<>();

    void add(Sample sample) {
        samples.addLast(sample);
    }

    /** Drops what is too old, or lies ahead because the clock was set back. */
    void trim(long nowMillis) {
        samples.removeIf(sample -> sample.at() > nowMillis || sample.at() < nowMillis - SPAN.toMillis());
    }

    boolean isEmpty() {
        return samples.isEmpty();
    }

    List<Sample> since(long millis) {
        return samples.stream().filter(sample -> sample.at() >= millis).toList();
    }
}
