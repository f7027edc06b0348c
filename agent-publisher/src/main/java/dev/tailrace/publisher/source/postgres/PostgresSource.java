package dev.tailrace.publisher.source.postgres;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.LogUsage;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Stamp;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PostgreSQL 14 and later, through logical replication with pgoutput. */
final class PostgresSource implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresSource.class);

    private final Database database;
    private final Slot slot;
    private final Catalog catalog;
    private final String publication;
    private final Scope scope;
    private final AtomicBoolean textOnly;

    PostgresSource(Login login, String slotName, String publication, Scope scope, AtomicBoolean textOnly) {
        this.publication = publication;
        this.scope = scope;
        this.textOnly = textOnly;
        database = new Database(login, false);
        slot = new Slot(database, slotName);
        catalog = new Catalog(database, publication, scope);
    }

    @Override
    public Origin origin() {
        return ChangeDetails.origin(database.value("SELECT current_database()"));
    }

    @Override
    public String identity() {
        String system = database.value("SELECT system_identifier::text FROM pg_control_system()");
        return "PostgreSQL system " + system + ", database " + origin().database() + ", slot " + slot.name();
    }

    @Override
    public List<Finding> checkServer() {
        if (database.value("SELECT pg_is_in_recovery()::text").equals("true")) {
            throw Fault.passing(
                    "PostgreSQL at " + database.login().address() + " is a standby.",
                    "Point [source] url at the primary.",
                    null);
        }
        return ServerChecks.run(database, slot.name());
    }

    @Override
    public Survey survey() {
        return plan().survey();
    }

    @Override
    public Survey capture() {
        Finding.requireNoBlocker(
                ServerChecks.synchronousStandby(database).stream().toList());
        CapturePlan plan = plan();
        if (!plan.exists()) throw publicationGone();
        return (plan.apply() ? plan() : plan).surveyAsItIs();
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return catalog.find(name).map(definition -> catalog.relation(definition).table());
    }

    @Override
    public Optional<String> bookmark() {
        return slot.state().map(state -> "replication slot " + slot.name());
    }

    @Override
    public Position setUp() {
        CapturePlan plan = plan();
        if (plan.exists()) plan.apply();
        else plan.create();
        slot.awaitRelease(true);
        if (slot.state().isPresent()) slot.drop();
        LOG.info("Making replication slot {}, which waits for the transactions that are open.", slot.name());
        try {
            return PgPosition.at(slot.create());
        } catch (Fault e) {
            if (e.needsPerson() && !plan.exists()) drop();
            throw e;
        }
    }

    @Override
    public Optional<Position> oldest() {

        return slot.state().filter(state -> !state.lost()).map(state -> PgPosition.at(state.confirmedLsn()));
    }

    @Override
    public Position now() {
        return new ReadMarks().mark(database, ReadMarks.look(database));
    }

    @Override
    public Position decode(String stored) {
        return PgPosition.decode(stored);
    }

    @Override
    public Position parse(String text) {
        if (!text.matches("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}")) {
            throw Fault.halt(
                    "[source] start_position: '" + text + "' is no log position.", "Write an LSN such as 0/16B3748.");
        }
        return PgPosition.at(PgPosition.parseLsn(text));
    }

    @Override
    public void requireNoGap(Position checkpoint) {
        slot.requireNoGap((PgPosition) checkpoint);
        if (Publication.read(database, publication, slot.name()).isEmpty()) throw publicationGone();
    }

    @Override
    public ChangeStream stream(Position from, boolean evict) {
        var checkpoint = (PgPosition) from;
        slot.awaitRelease(evict);
        var connection = new WalConnection(database);
        try {
            int timeline = connection.checkTimeline(checkpoint);
            var cursor = new StreamCursor(
                    checkpoint, timeline, slot.requireNoGap(checkpoint).confirmedLsn());
            List<String> publications = Publication.readBoth(database, publication, slot.name()).stream()
                    .map(Publication::name)
                    .toList();
            connection.start(slot.name(), cursor.startLsn(), publications, !textOnly.get());
            return new PgStream(connection, cursor, database, catalog, scope, textOnly);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public LogUsage logUsage() {
        Optional<Slot.State> state = slot.state().filter(found -> !found.lost());
        long end = ReadMarks.flushLsn(database);
        return new LogUsage(
                PgPosition.at(end),
                state.map(found -> Math.max(0, end - found.restartLsn())).orElse(null),
                state.map(Slot.State::spareBytes).orElse(null));
    }

    @Override
    public Optional<Boolean> isBeingRead() {
        return Optional.of(slot.state().filter(state -> state.holderPid() != 0).isPresent());
    }

    @Override
    public Stamp stamp(TableName table, Position stream) {
        return ChangeDetails.stamp(table, (PgPosition) stream);
    }

    @Override
    public TableReader tableReader(Queue<byte[]> spareBlocks) {
        return new PgTableReader(database, catalog, spareBlocks);
    }

    @Override
    public List<String> drop() {
        var report = new ArrayList<String>();
        if (slot.state().isPresent()) {
            slot.awaitRelease(false);
            slot.drop();
            report.add("Removed replication slot " + slot.name() + ".");
        }
        for (Publication found : Publication.readBoth(database, publication, slot.name())) {
            String statement = "DROP PUBLICATION " + Database.identifier(found.name()) + ";";
            if (found.managed()) database.execute(statement);
            report.add(
                    found.managed()
                            ? "Removed publication " + found.name() + "."
                            : "Left publication " + found.name() + ", which is not Tailrace's own. Its owner can run "
                                    + statement);
        }
        return report;
    }

    @Override
    public void close() {
        database.close();
    }

    private CapturePlan plan() {
        return new CapturePlan(database, publication, slot.name(), scope);
    }

    private Fault publicationGone() {
        return Gap.halt("Publication " + publication + " does not exist, so slot " + slot.name()
                + " cannot be read. If it was read with another one, name that with publication=.");
    }
}
