package dev.tailrace.publisher.source.hosted;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The plug-in's side of {@code tailpub install}. Artifacts are named {@code GROUP:ARTIFACT:VERSION}. */
public interface Fetcher {
    /**
     * Where to fetch from.
     *
     * @param url stands in for Maven Central and for any mirror of it
     * @param settings a settings.xml of Maven's, in place of the user's
     */
    record Repository(Optional<URI> url, Optional<Path> settings) {}

    /** Copies a connector with what it needs, less any licensed driver, and then the extras alone into a folder. */
    void fetch(Repository from, String connector, List<String> extras, Path folder, Path scratch) throws IOException;
}
