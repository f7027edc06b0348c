package dev.tailrace.publisher.source.hosted;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One connector's folder. Its {@code lib} belongs to {@code tailpub install}; jars beside that are the user's. */
public final class PluginFolder {
    private static final Path HOME = Path.of(System.getProperty("tailrace.home", "."));

    /** Our side of the plug-in, and the installer's libraries. They are on no program's class path. */
    private static final Path OWN_JARS = HOME.resolve("lib/debezium");

    private final KnownConnector kind;
    private final String name;
    private final Path folder;

    private PluginFolder(Optional<Path> plugins, String connector, Predicate<Path> installationServes) {
        kind = KnownConnector.of(connector);
        name = kind == KnownConnector.OTHER ? connector : kind.toString();
        Path shared = HOME.resolve("plugins").resolve(name);
        Path own = variable("XDG_DATA_HOME")
                .orElse(variable("HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(".local/share"))
                .resolve("tailrace/plugins")
                .resolve(name);
        folder = plugins.or(() -> variable("TAILRACE_PLUGINS"))
                .map(named -> named.resolve(name))
                .orElse(!Files.isDirectory(own) && installationServes.test(shared) ? shared : own)
                .toAbsolutePath();
    }

    /** Unless a folder is named, the user's own copy comes before the installation's. */
    static PluginFolder toLoad(Optional<Path> plugins, String connector) {
        return new PluginFolder(plugins, connector, shared -> Files.isDirectory(shared) || canWrite(shared));
    }

    /** Takes a short name or a class name. */
    public static PluginFolder toInstall(Optional<Path> plugins, String connector) {
        return new PluginFolder(plugins, connector, PluginFolder::canWrite);
    }

    public KnownConnector kind() {
        return kind;
    }

    String name() {
        return name;
    }

    String className() {
        return kind == KnownConnector.OTHER ? name : kind.className();
    }

    /** Replaces an earlier installation once the whole of the new one is there. Says what it did, and what is left to do. */
    public List<String> install(Fetcher.Repository from, String artifact, boolean withDriver) {
        try {
            replaceLib(
                    from,
                    artifact,
                    kind.driver()
                            .filter(driver -> withDriver)
                            .map(KnownConnector.Driver::artifacts)
                            .orElse(List.of()));
            var report = new ArrayList<>(List.of("Installed " + artifact + " in " + folder + "."));
            try (PluginLoader loader = loader()) {
                missingDriver(loader).ifPresent(fault -> report.add(fault.getMessage()));
            }
            return report;
        } catch (IOException e) {
            throw Fault.halt(
                    "The connector cannot be installed in " + folder + ": " + DurableFile.explain(e) + ".",
                    "Name a folder that you can write with --plugins, and the same with plugins= in [source].");
        }
    }

    private void replaceLib(Fetcher.Repository from, String artifact, List<String> drivers) throws IOException {
        Path scratch = Files.createTempDirectory(Files.createDirectories(folder), ".install");
        try (var loader = new PluginLoader(PluginLoader.jarsIn(OWN_JARS))) {
            Path fresh = Files.createDirectory(scratch.resolve("lib"));
            loader.instantiate("dev.tailrace.debezium.install.MavenFetcher", Fetcher.class)
                    .fetch(from, artifact, drivers, fresh, scratch);
            try (var check = new PluginLoader(PluginLoader.jarsIn(fresh))) {
                if (!check.has(className()))
                    throw Fault.halt(artifact + " does not hold " + className() + ".", "Correct --artifact.");
            }
            if (Files.exists(lib())) Files.move(lib(), scratch.resolve("old"));
            Files.move(fresh, lib(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            delete(scratch);
        }
    }

    /** The loader lives as long as the process. */
    SourcePlugin load() {
        try {
            PluginLoader loader = loader();
            if (!loader.has(className())) {
                throw Fault.halt(
                        "The connector " + name + " is not installed in " + folder + ".",
                        "Run: tailpub install " + name
                                + (kind == KnownConnector.OTHER ? " --artifact=GROUP:ARTIFACT:VERSION" : ""));
            }
            Optional<Fault> missing = missingDriver(loader);
            if (missing.isPresent()) throw missing.get();
            return loader.instantiate("dev.tailrace.debezium.DebeziumPlugin", SourcePlugin.class);
        } catch (IOException e) {
            throw Fault.halt(
                    "The connector " + name + " cannot be read: " + DurableFile.explain(e) + ".",
                    "Let this user read " + folder + ".");
        }
    }

    private PluginLoader loader() throws IOException {
        var jars = new ArrayList<>(PluginLoader.jarsIn(folder));
        jars.addAll(PluginLoader.jarsIn(lib()));
        jars.add(OWN_JARS.resolve("tailrace-source-debezium-" + Version.CURRENT + ".jar"));
        return new PluginLoader(jars);
    }

    private Optional<Fault> missingDriver(PluginLoader loader) {
        return kind.driver()
                .filter(driver -> !loader.has(driver.className()))
                .map(driver -> Fault.halt(
                        "The connector " + name + " needs its maker's JDBC driver, which has a licence of its own.",
                        "Put the jars of " + String.join(", ", driver.artifacts()) + " in " + folder
                                + ", or run: tailpub install " + name + " --with-driver"));
    }

    private Path lib() {
        return folder.resolve("lib");
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    /** Whether the folder can be written, or made. */
    private static boolean canWrite(Path folder) {
        Path parent = folder.getParent();
        return (Files.exists(folder) || parent == null) ? Files.isWritable(folder) : canWrite(parent);
    }

    private static void delete(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }
}
