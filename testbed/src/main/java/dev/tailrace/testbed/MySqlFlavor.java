package dev.tailrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The two makes of server. MariaDB comes from Maven, or the folder that {@code tailrace.mariadb} names; MySQL is the {@code mysqld} on the PATH. */
public enum MySqlFlavor {
    MARIADB {
        @Override
        List<String> command() {
            return List.of(
                    program("mariadbd"),
                    "--no-defaults",
                    "--basedir=" + home(),
                    "--binlog-format=ROW",
                    "--log-slave-updates",
                    "--innodb-log-file-size=32M",
                    "--debug-no-sync",
                    "--skip-name-resolve",
                    "--skip-ssl");
        }

        @Override
        List<String> initialize(Path data) {
            return List.of(
                    "sh",
                    program("mariadb-install-db"),
                    "--no-defaults",
                    "--basedir=" + home(),
                    "--datadir=" + data,
                    "--auth-root-authentication-method=normal",
                    "--skip-test-db",
                    "--skip-name-resolve",
                    "--innodb-log-file-size=32M",
                    USER);
        }
    },
    MYSQL {
        @Override
        List<String> command() {
            return List.of(
                    "mysqld",
                    "--no-defaults",
                    "--gtid-mode=ON",
                    "--enforce-gtid-consistency",
                    "--mysqlx=OFF",
                    "--performance-schema=OFF",
                    "--innodb-flush-method=nosync",
                    "--innodb-doublewrite=OFF");
        }

        @Override
        List<String> initialize(Path data) {
            return List.of(
                    "mysqld",
                    "--no-defaults",
                    "--initialize-insecure",
                    "--datadir=" + data,
                    "--innodb-redo-log-capacity=8M",
                    USER);
        }
    };

    /** Without it, a server refuses to run as root. */
    static final String USER = "--user=" + System.getProperty("user.name");

    /** The server's program and the options that it always needs. */
    abstract List<String> command();

    abstract List<String> initialize(Path data);

    /** The data folder of a new server, to be copied. */
    synchronized Path template() {
        try (var scratch = new Scratch("mysql-template")) {
            String version = scratch.start(List.of(command().get(0), "--version"))
                    .succeeded()
                    .out();
            return Cache.folder("mysql-data-" + UUID.nameUUIDFromBytes(version.getBytes(UTF_8)), data -> {
                scratch.start(initialize(data)).succeeded();
                // Each copy then makes a server_uuid of its own.
                Files.deleteIfExists(data.resolve("auto.cnf"));
            });
        }
    }

    private static String program(String name) {
        return Stream.of("bin", "sbin", "scripts")
                .map(folder -> home().resolve(folder).resolve(name))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(home() + " has no " + name))
                .toString();
    }

    private static Path home() {
        String given = System.getProperty("tailrace.mariadb");
        if (given != null) return Path.of(given);
        Path jar = Artifacts.of("mariadb").get(0);
        return Cache.folder(jar.getFileName().toString().replace(".jar", ""), folder -> unpack(jar, folder));
    }

    private static void unpack(Path jar, Path folder) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("ch"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path file = folder.resolve(entry.toString().replaceFirst(".*/linux/", ""));
                Files.createDirectories(file.getParent());
                Files.copy(entry, file);
                if (!file.toFile().setExecutable(true)) throw new IOException("Cannot make " + file + " executable.");
            }
        }
    }
}
