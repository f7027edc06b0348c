package dev.tailrace.daemon.supervisor;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.AgentLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers the state folder that the last daemon of a config used, as its agents can be found nowhere else. The note
 * is a link beside the publishers' sockets: the config's folder may be read-only, and no agent outlives a boot.
 */
public final class LastStateDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(LastStateDirectory.class);

    private final Path config;

    public LastStateDirectory(Path configFolder) {
        config = configFolder;
    }

    /** Takes the last folder while agents that it records still run, and otherwise the configured one. */
    public StateDirectory takeOr(Path configured) throws IOException {
        Path last = recall(configured);
        if (Files.isDirectory(last) && !(Files.exists(configured) && Files.isSameFile(last, configured))) {
            var earlier = new StateDirectory(last);
            if (earlier.hasLivingRuns()) return earlier;
            earlier.close();
        }
        var state = new StateDirectory(configured);
        try {
            Files.deleteIfExists(note());
            Files.createSymbolicLink(note(), state.path());
        } catch (IOException | Fault e) {
            LOG.warn("Do not change state_directory while agents run, as it cannot be remembered: {}", e.getMessage());
        }
        return state;
    }

    /** For when no agent is left. */
    public void forget() {
        try {
            Files.deleteIfExists(note());
        } catch (IOException | Fault e) {
            LOG.debug("The note of the state folder stays.", e);
        }
    }

    private Path recall(Path otherwise) {
        try {
            return Files.readSymbolicLink(note());
        } catch (IOException | Fault none) {
            return otherwise;
        }
    }

    private Path note() throws IOException {
        return Path.of(AgentLink.socketFor(config.toAbsolutePath().toString()) + ".state");
    }
}
