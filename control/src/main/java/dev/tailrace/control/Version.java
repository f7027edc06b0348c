package dev.tailrace.control;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The version of this installation. */
public final class Version {
    public static final String CURRENT =
            Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");

    /** The real path of its folder, as the launcher gives it. */
    public static final @Nullable String HOME = System.getProperty("tailrace.home");

    private Version() {}

    /** This release's name, if {@code home} is another under the same prefix: two builds of a version are two. */
    public static Optional<String> releaseBeside(@Nullable String home) {
        if (HOME == null || home == null || home.equals(HOME)) return Optional.empty();
        Path own = Path.of(HOME);
        Path releases = own.getParent();
        boolean beside = releases != null
                && releases.endsWith("releases")
                && releases.equals(Path.of(home).getParent());
        return beside ? Optional.of(own.getFileName().toString()) : Optional.empty();
    }
}
