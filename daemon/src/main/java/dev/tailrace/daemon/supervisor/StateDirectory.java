package dev.tailrace.daemon.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tailrace.control.DurableFile;
import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.daemon.process.Launcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder that one daemon holds at a time, with a file for each agent that has something to remember. */
public final class StateDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirectory.class);
    private static final String LOCK_FILE = "tailraced.lock";
    /** Empty, and so with its version in its name. */
    private static final String DRAINED_FILE = "drained.v1";

    private static final String SUFFIX = ".state";

    private final Path path;
    private final Map<String, SavedState> states = new HashMap<>();
    private final Set<String> unsaved = ConcurrentHashMap.newKeySet();
    private FileChannel lock;
    private Object lockInode;
    private @Nullable Holder holder;
    private boolean drained;

    /** The content of the lock file: which daemon runs here, and where it listens. */
    public record Holder(int version, long pid, String host, int port, String identity) {}

    /** Takes the folder, or throws a {@link Fault} if another daemon holds it. */
    public StateDirectory(Path folder) throws IOException {
        lock = takeLock(folder);
        path = folder.toAbsolutePath();
        lockInode = inodeOfLock();
        drained = Files.exists(path.resolve(DRAINED_FILE));
    }

    /** The daemon that holds the folder now, if one does. Not for that daemon itself: it would lose its lock. */
    public static Optional<Holder> holderOf(Path folder) throws IOException {
        Path file = folder.resolve(LOCK_FILE);
        if (!Files.exists(file)) return Optional.empty();
        try (var channel = FileChannel.open(file)) {
            if (channel.tryLock(0, Long.MAX_VALUE, true) != null) return Optional.empty();
            return Optional.of(Wire.read(Files.readAllBytes(file), Holder.class));
        }
    }

    public Path path() {
        return path;
    }

    /** Written in place and then cut, so that it needs no new block on a full disk. */
    public synchronized void announce(Holder daemon) {
        holder = daemon;
        byte[] json = Wire.write(daemon);
        try {
            lock.write(ByteBuffer.wrap(json), 0);
            lock.truncate(json.length);
        } catch (IOException e) {
            LOG.warn("The daemon's address cannot be recorded: {}.", DurableFile.explain(e));
        }
    }

    /** A file that cannot be understood may have recorded a stop, so the agent stays down. */
    SavedState load(String agent) {
        Path file = fileOf(agent);
        if (!Files.exists(file)) return SavedState.FRESH;
        try {
            SavedState state = Wire.read(Files.readAllBytes(file), SavedState.class);
            if (state.version() != SavedState.VERSION) throw new IOException("its version is " + state.version());
            states.put(agent, state);
            return state;
        } catch (IOException e) {
            Fault fault = Fault.halt(
                    file + " cannot be read: " + DurableFile.explain(e) + ".",
                    "Start or stop the agent to replace it.");
            return SavedState.FRESH.holding(SavedState.Hold.HALTED, "", Ending.unlaunched(fault));
        }
    }

    /** A full disk must not keep an operator from stopping an agent, so a failure is noted and tried again later. */
    void save(String agent, SavedState state) {
        states.put(agent, state);
        try {
            DurableFile.replace(fileOf(agent), (new String(Wire.write(state), UTF_8) + "\n").getBytes(UTF_8));
            unsaved.remove(agent);
        } catch (IOException e) {
            if (unsaved.add(agent)) LOG.error("The state of {} cannot be saved: {}.", agent, DurableFile.explain(e));
        }
    }

    boolean isSaved(String agent) {
        return !unsaved.contains(agent);
    }

    void retryUnsaved() {
        for (String agent : List.copyOf(unsaved)) save(agent, states.getOrDefault(agent, SavedState.FRESH));
    }

    boolean isDrained() {
        return drained;
    }

    void setDrained(boolean next) {
        try {
            if (next) DurableFile.replace(path.resolve(DRAINED_FILE), new byte[0]);
            else Files.deleteIfExists(path.resolve(DRAINED_FILE));
            drained = next;
        } catch (IOException e) {
            throw Fault.passing("That cannot be recorded: " + DurableFile.explain(e) + ".", "Check that disk.", e);
        }
    }

    /** Whether an agent that was launched from this folder still runs. */
    boolean hasLivingRuns() throws IOException {
        var launcher = new Launcher(path);
        return recordedRuns().stream()
                .flatMap(agent -> launcher.trace(agent).stream())
                .anyMatch(trace -> trace.run() != null);
    }

    /** The agents of which a wrapper has left a record. */
    Set<String> recordedRuns() throws IOException {
        return namesEndingIn(Launcher.RECORD_SUFFIX);
    }

    /** If the folder was moved, replaced or linked anew, takes the one now in its place and writes the true states there. */
    synchronized boolean reclaimIfReplaced() throws IOException {
        if (!lock.isOpen()
                || (Files.exists(path.resolve(LOCK_FILE)) && inodeOfLock().equals(lockInode))) return false;
        // Making the parent would get in the way of whoever is about to move a new one there.
        if (!Files.isDirectory(DurableFile.folderOf(path))) return false;
        FileChannel next = takeLock(path);
        lock.close();
        lock = next;
        lockInode = inodeOfLock();
        if (holder != null) announce(holder);
        for (String agent : namesEndingIn(SUFFIX)) states.putIfAbsent(agent, SavedState.FRESH);
        unsaved.addAll(states.keySet());
        retryUnsaved();
        setDrained(drained);
        return true;
    }

    @Override
    public synchronized void close() throws IOException {
        lock.close();
    }

    private Set<String> namesEndingIn(String suffix) throws IOException {
        var names = new TreeSet<String>();
        try (Stream<Path> files = Files.list(path)) {
            files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(suffix))
                    .forEach(name -> names.add(name.substring(0, name.length() - suffix.length())));
        }
        return names;
    }

    private Path fileOf(String agent) {
        return path.resolve(agent + SUFFIX);
    }

    private Object inodeOfLock() throws IOException {
        return Files.getAttribute(path.resolve(LOCK_FILE), "fileKey");
    }

    private static FileChannel takeLock(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(DurableFile.folderOf(folder));
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        FileChannel channel = FileChannel.open(folder.resolve(LOCK_FILE), CREATE, WRITE);
        if (channel.tryLock() != null) return channel;
        channel.close();
        throw Fault.passing(
                "Another tailraced" + describeHolder(folder) + " is already running on " + folder + ".",
                "Use that one, or end it with tailmon shutdown.",
                null);
    }

    private static String describeHolder(Path folder) {
        try {
            return holderOf(folder)
                    .map(other -> " (pid " + other.pid() + ", port " + other.port() + ")")
                    .orElse("");
        } catch (IOException e) {
            return ""; // It has only just begun.
        }
    }
}
