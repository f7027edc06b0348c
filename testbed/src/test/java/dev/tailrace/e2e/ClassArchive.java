package dev.tailrace.e2e;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;

/**
 * Has the publisher's launcher make its archive of classes from a whole run. The tests start hundreds of publishers,
 * and an archive from whichever command came first would lack much of what they load.
 */
final class ClassArchive {
    private static boolean made;

    private ClassArchive() {}

    static synchronized void make() {
        if (made) return;
        made = true;
        try (var programs = new Programs().withQuickJvms();
                Database database = SharedServers.postgres().createDatabase()) {
            programs.setEnvironment("TAILRACE_ARCHIVE_ON", "run");
            database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            String file = new PublisherFile(programs.folder(), "archive", database, SharedServers.kafka()).save();
            programs.run("tailpub", "run", file, "--until-caught-up").succeeded();
        }
    }
}
