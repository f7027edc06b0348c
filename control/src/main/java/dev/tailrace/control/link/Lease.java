package dev.tailrace.control.link;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A daemon's word to a clustered publisher that no other host can have been given its work. It is an empty file beside
 * the publisher's socket, whose time of modification is when that word runs out. It keeps a stale publisher from
 * disturbing its successor; that no change is lost or repeated does not rest on it, nor on any clock.
 */
public record Lease(Path file) {
    /** Is set for a publisher that needs one. */
    public static final String VARIABLE = "TAILRACE_CLUSTERED";

    public static Lease beside(Path socket) {
        return new Lease(Path.of(socket + ".lease"));
    }

    /** This process's own, if a daemon runs it as a clustered agent. */
    public static Optional<Lease> own() {
        return Optional.ofNullable(System.getenv(VARIABLE))
                .map(set -> System.getenv(AgentLink.VARIABLE))
                .map(socket -> beside(Path.of(socket)));
    }

    public void grant(Duration time) throws IOException {
        if (Files.notExists(file)) Files.createFile(file);
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(time)));
    }

    public void revoke() throws IOException {
        Files.deleteIfExists(file);
    }

    public boolean isValid() {
        return file.toFile().lastModified() > System.currentTimeMillis();
    }
}
