package dev.tailrace.testbed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Debezium's connectors as {@code tailpub install} fetches them, kept under target/ from one run to the next. */
public final class Connectors {
    private static final Path FOLDER = Artifacts.PROJECT.resolve("target/plugins");

    private Connectors() {}

    /** Returns the value for {@code plugins=}. */
    public static synchronized String install(String connector, String... options) {
        if (!Files.isDirectory(FOLDER.resolve(connector).resolve("lib"))) {
            try (var programs = new Programs().withQuickJvms()) {
                var command = new ArrayList<>(List.of("tailpub", "install", connector, "--plugins=" + FOLDER));
                command.addAll(List.of(options));
                Child install = programs.start(command.toArray(String[]::new));
                install.exitStatus(Duration.ofMinutes(30));
                install.succeeded();
            }
        }
        return FOLDER.toString();
    }
}
