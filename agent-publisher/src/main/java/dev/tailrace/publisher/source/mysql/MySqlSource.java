package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.LogUsage;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Stamp;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;

/** MySQL 8.4 and later and MariaDB 10.11 and later, through the binlog. It makes and keeps nothing on the server. */
final class MySqlSource implements Source {
    private final Database database;
    private final Catalog catalog;
    private final Binlog binlog;
    private final History history;
    private final List<Glob> harmlessStatementTables;

    MySqlSource(Database database, Catalog catalog, List<Glob> harmlessStatementTables) {
        this.harmlessStatementTables = harmlessStatementTables;
        this.database = database;
        this.catalog = catalog;
        binlog = new Binlog(database);
        history = new History(database, binlog);
    }

    @Override
    public Origin origin() {
        return ChangeDetails.origin(database);
    }

    /** It names no server, as any replica may take over. {@link #requireOwnHistory} tells the others apart. */
    @Override
    public String identity() {
        String name = database.login().database();
        return database.product() + (name.isEmpty() ? "" : " database " + name);
    }

    @Override
    public List<Finding> checkServer() {
        return ServerChecks.run(database, binlog);
    }

    @Override
    public Survey survey() {
        var checks = new TableChecks(database, binlog, catalog);
        Survey survey = checks.survey();
        return new Survey(
                survey.tables(),
                Stream.concat(survey.findings().stream(), checks.advice(survey).stream())
                        .toList());
    }

    @Override
    public Survey capture() {
        return new TableChecks(database, binlog, catalog).survey();
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return catalog.find(name).map(definition -> catalog.relation(definition).table());
    }

    @Override
    public Optional<String> bookmark() {
        return Optional.empty();
    }

    @Override
    public Position setUp() {
        return history.mark();
    }

    @Override
    public Optional<Position> oldest() {
        return Optional.of(binlog.oldest());
    }

    @Override
    public Position now() {
        return binlog.nowWithFiles();
    }

    @Override
    public Position decode(String stored) {
        return BinlogPosition.decode(stored);
    }

    @Override
    public Position parse(String text) {
        return binlog.parse(text);
    }

    @Override
    public void requireOwnHistory(Position checkpoint) {
        history.requireKin((BinlogPosition) checkpoint);
    }

    @Override
    public void requireNoGap(Position checkpoint) {
        history.requireNoGap((BinlogPosition) checkpoint);
    }

    @Override
    public ChangeStream stream(Position checkpoint, boolean evict) {
        var indirect = new IndirectWrites(database, binlog, catalog, harmlessStatementTables);
        return new BinlogStream(database, binlog, catalog, indirect, (BinlogPosition) checkpoint);
    }

    @Override
    public LogUsage logUsage() {
        return new LogUsage(now(), null, null);
    }

    @Override
    public Stamp stamp(TableName table, Position stream) {
        return ChangeDetails.stamp(table, (BinlogPosition) stream);
    }

    @Override
    public TableReader tableReader(Queue<byte[]> spareBlocks) {
        return new MySqlTableReader(database, binlog, catalog, spareBlocks);
    }

    @Override
    public List<String> drop() {
        return List.of();
    }

    @Override
    public void close() {
        database.close();
    }
}
