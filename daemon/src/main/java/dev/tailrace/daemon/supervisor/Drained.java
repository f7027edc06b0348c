package dev.tailrace.daemon.supervisor;

import java.util.List;

/**
 * How a drain ended.
 *
 * @param lines a sentence for each agent that left
 */
public record Drained(boolean good, List<String> lines) {}
