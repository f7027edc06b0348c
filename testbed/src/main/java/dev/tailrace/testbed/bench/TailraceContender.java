package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Connectors;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import java.nio.file.Path;
import java.util.Map;

/**
 * The installed tailpub, started by its launcher after a check, as the README has it.
 *
 * @param settings those that differ from the defaults, each as {@code SECTION.KEY} and its value
 */
record TailraceContender(String title, Map<String, String> settings) implements Contender {
    static final Contender DEFAULTS = new TailraceContender("Tailrace", Map.of());
    static final Contender HOSTING = new TailraceContender(
            "Tailrace, hosting",
            Map.of("source.type", "debezium", "source.connector", "postgres", "format.encoding", "json"));

    @Override
    public boolean isPeer() {
        return false;
    }

    @Override
    public Entry enter(String name, Database database, KafkaBroker broker, Plan plan) {
        var programs = new Programs();
        var config = new PublisherFile(programs.folder(), name, database, broker);
        apply(settings, config);
        Path trusted = plan.certificate();
        if (trusted != null) {
            config.set("source", "url", database.url() + "?sslmode=verify-full&sslrootcert=" + trusted);
            Servers.tlsClient(broker, trusted).forEach((key, value) -> config.set("target", key, value));
        }
        apply(plan.overrides(), config);
        String hosted = settings.get("source.connector");
        if (hosted != null) config.set("source", "plugins", Connectors.install(hosted));
        programs.run("tailpub", "check", config.save()).succeeded();
        return new Entry() {
            @Override
            public void markStartOfBacklog() {
                config.set("source", "snapshot", "never");
                programs.run("tailpub", "run", config.save(), "--until-caught-up")
                        .succeeded();
            }

            @Override
            public Child start() {
                return programs.start("tailpub", "run", config.save());
            }

            @Override
            public void close() {
                programs.close();
            }
        };
    }

    static void apply(Map<String, String> settings, PublisherFile config) {
        settings.forEach((path, value) -> {
            String[] sectionAndKey = path.split("\\.", 2);
            config.set(sectionAndKey[0], sectionAndKey[1], value);
        });
    }
}
