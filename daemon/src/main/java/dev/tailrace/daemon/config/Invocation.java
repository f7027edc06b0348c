package dev.tailrace.daemon.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Fault;
import dev.tailrace.control.Version;
import dev.tailrace.control.log.LogFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * All that goes into an agent's process. A change to it takes effect at the next start.
 *
 * @param log where a publisher keeps its own log
 */
public record Invocation(
        Path program,
        List<String> arguments,
        Path workingDirectory,
        Map<String, String> environment,
        LogFile stdout,
        LogFile stderr,
        LogFile log) {
    static final String PUBLISHER = "tailpub";

    private static final int MAX_FILE_BYTES = 16 << 20;

    public boolean isPublisher() {
        return program.endsWith(PUBLISHER)
                && !arguments.isEmpty()
                && arguments.get(0).equals("run");
    }

    /** The config file that a publisher runs, as its arguments give it. */
    public Optional<String> publisherFile() {
        if (!isPublisher()) return Optional.empty();
        return arguments.stream().skip(1).filter(word -> !word.startsWith("-")).findFirst();
    }

    /** A bare name is sought on the agent's PATH and then in its working directory. */
    public Path findProgram() {
        if (!Files.isDirectory(workingDirectory)) {
            throw Fault.passing(
                    "The working directory " + workingDirectory + " does not exist.",
                    "Create it, or correct working_directory.",
                    null);
        }
        boolean bare = program.getParent() == null;
        var places = new ArrayList<String>();
        if (bare) {
            String home = Version.HOME;
            if (home != null && program.endsWith(PUBLISHER)) places.add(home + "/bin");
            String inherited = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin");
            places.addAll(List.of(environment.getOrDefault("PATH", inherited).split(":", -1)));
        }
        places.add("");
        for (String place : places) {
            Path file = workingDirectory.resolve(place).resolve(program);
            if (Files.isExecutable(file) && Files.isRegularFile(file)) return file;
        }
        Path local = workingDirectory.resolve(program).normalize();
        if (Files.isRegularFile(local)) {
            throw Fault.halt("The program " + local + " is not executable.", "Run: chmod +x " + local);
        }
        throw Fault.halt(
                bare
                        ? "The program " + program + " was not found on the PATH or in " + workingDirectory + "."
                        : "The program " + local + " was not found.",
                "Install it, or correct program.");
    }

    /** Tells whether a running agent, perhaps an earlier daemon's, was started from this very entry. */
    public String fingerprint() {
        var parts = new ArrayList<>(List.of(program.toString(), workingDirectory.toString()));
        for (LogFile file : List.of(stdout, stderr, log)) parts.add(file.path().toString());
        parts.add(Integer.toString(arguments.size()));
        parts.addAll(arguments);
        environment.forEach((name, value) -> parts.add(name + "=" + value));
        return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8)).toString();
    }

    /** The same for the content of a publisher's file, as it is now. */
    public String publisherFileFingerprint() {
        Optional<Path> file = publisherFile().map(workingDirectory::resolve).filter(Files::isRegularFile);
        if (file.isEmpty()) return "none";
        try (InputStream in = Files.newInputStream(file.get())) {
            return UUID.nameUUIDFromBytes(in.readNBytes(MAX_FILE_BYTES)).toString();
        } catch (IOException e) {
            return "unreadable";
        }
    }
}
