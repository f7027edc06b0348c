package dev.tailrace.mon.ui;

import dev.tailrace.mon.HostView.Contact;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the page draws at one moment.
 *
 * @param now when the last sample was taken, in milliseconds since 1970
 * @param history of the agent that the page shows, or else of all publishers together
 * @param tableRates that agent's rows a second, by table
 */
public record Picture(long now, List<Host> hosts, List<Sample> history, Map<String, Double> tableRates) {

    /** Each agent is as {@code display --json} has it, with {@code rate}, {@code recent_rates} and {@code loaded}. */
    public record Host(String name, Contact contact, String problem, List<Map<String, @Nullable Object>> agents) {}

    /** The rate is in rows a second. */
    public record Sample(long at, double rate, long lagMillis) {}
}
