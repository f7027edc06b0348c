package dev.tailrace.publisher.cli;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.source.hosted.Fetcher;
import dev.tailrace.publisher.source.hosted.KnownConnector;
import dev.tailrace.publisher.source.hosted.PluginFolder;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailpub install}. */
@Command(name = "install", description = "Fetch a Debezium connector for type=debezium, with what it needs.")
public final class InstallCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CONNECTOR",
            description = "informix, db2, oracle, sqlserver, mongodb, postgres, or a class name.")
    private String connector = "";

    @Option(
            names = "--repository",
            paramLabel = "URL",
            description = "Default: Maven Central, or its mirror in Maven's settings.")
    private @Nullable URI repository;

    @Option(names = "--settings", paramLabel = "FILE", description = "Maven's settings. Default: ~/.m2/settings.xml.")
    private @Nullable Path settings;

    @Option(
            names = "--plugins",
            paramLabel = "DIR",
            description =
                    "Default: $TAILRACE_PLUGINS, or plugins/ in the installation, or if that is read-only ~/.local/share/tailrace/plugins.")
    private @Nullable Path plugins;

    @Option(
            names = "--artifact",
            paramLabel = "GROUP:ARTIFACT:VERSION",
            description = "For a class name, or another version.")
    private @Nullable String artifact;

    @Option(
            names = "--with-driver",
            description = "Also fetch IBM's or Oracle's JDBC driver, under its maker's licence.")
    private boolean withDriver;

    @Override
    public Integer call() {
        PluginFolder folder;
        try {
            folder = PluginFolder.toInstall(Optional.ofNullable(plugins), connector);
        } catch (IllegalArgumentException e) {
            throw Fault.halt("There is no connector " + connector + ".", String.valueOf(e.getMessage()));
        }
        if (artifact == null ? folder.kind() == KnownConnector.OTHER : !artifact.matches("[\\w.-]+(:[\\w.-]+){2}")) {
            throw Fault.halt(
                    "The connector's Maven coordinates are not known.", "Write --artifact=GROUP:ARTIFACT:VERSION.");
        }
        folder.install(
                        new Fetcher.Repository(Optional.ofNullable(repository), Optional.ofNullable(settings)),
                        artifact == null ? folder.kind().artifact() : artifact,
                        withDriver)
                .forEach(Dialogue::say);
        return 0;
    }
}
