package dev.tailrace.testbed.bench;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asked for.
 *
 * @param withPeers whether other products run too
 * @param overrides for Tailrace's config, each as {@code SECTION.KEY} and its value
 * @param certificate the servers' own, if they are to be reached over TLS
 */
record Plan(
        int rows,
        int runs,
        boolean withPeers,
        Map<String, String> overrides,
        @Nullable Path certificate) {
    Plan overTls(Path trusted) {
        return new Plan(rows, runs, withPeers, overrides, trusted);
    }
}
