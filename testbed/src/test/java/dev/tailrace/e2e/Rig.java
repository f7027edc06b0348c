package dev.tailrace.e2e;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Unchecked;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * What one end-to-end test works with, made on first use and removed after the test. Declare it as
 * {@code @RegisterExtension final Rig rig = new Rig();}. A failure prints what the programs said.
 */
public final class Rig implements AfterEachCallback, AutoCloseable {
    private static final AtomicInteger PUBLISHERS = new AtomicInteger();

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private Programs programs;
    private Database database;
    private KafkaBroker kafka;
    private PublisherFile config;

    /** Closes the thing after the test, once the programs have been killed. */
    public <T extends AutoCloseable> T own(T thing) {
        owned.push(thing);
        return thing;
    }

    /** Takes the place of the default database, and is dropped after the test. */
    public Database use(Database other) {
        database = own(other);
        return other;
    }

    /** Takes the place of the shared broker, and is closed after the test. */
    public KafkaBroker use(KafkaBroker other) {
        kafka = own(other);
        return other;
    }

    /** A fresh database on the shared PostgreSQL. */
    public Database database() {
        return database != null ? database : use(SharedServers.postgres().createDatabase());
    }

    public KafkaBroker kafka() {
        return kafka != null ? kafka : SharedServers.kafka();
    }

    public Programs programs() {
        ClassArchive.make();
        if (programs == null) programs = new Programs().withQuickJvms();
        return programs;
    }

    /** The config of a publisher of {@link #database()}, with a name that no other test has. */
    public PublisherFile config() {
        if (config == null) {
            config = new PublisherFile(programs().folder(), "pub" + PUBLISHERS.incrementAndGet(), database(), kafka());
        }
        return config;
    }

    /** Takes the place of the default config, for a publisher that writes files to the folder {@code out}. */
    public PublisherFile useFiles() {
        config = new PublisherFile(
                programs().folder(), "pub" + PUBLISHERS.incrementAndGet(), database(), Path.of("out"));
        return config;
    }

    /** Saves the config and starts {@code tailpub COMMAND FILE OPTIONS}. */
    public Child tailpub(String command, String... options) {
        var words = new ArrayList<>(List.of("tailpub", command, config().save()));
        words.addAll(List.of(options));
        return programs().start(words.toArray(String[]::new));
    }

    /** Runs the publisher until it has caught up, and fails unless it does. */
    public Child catchUp() {
        return tailpub("run", "--until-caught-up").succeeded();
    }

    /** A reader of a table's default topic. */
    public TopicReader reader(String table) {
        return own(new TopicReader(kafka(), config().topic(table)));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        if (test.getExecutionException().isPresent() && programs != null) System.err.println(programs.report());
        close();
    }

    @Override
    public void close() {
        if (programs != null) programs.close();
        while (!owned.isEmpty()) Unchecked.run(owned.pop()::close);
        programs = null;
        database = null;
        kafka = null;
        config = null;
    }
}
