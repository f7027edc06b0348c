package dev.tailrace.publisher.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostedImportTest {
    private Imports imports;

    @BeforeEach
    void prepare(@TempDir Path folder) {
        imports = new Imports(folder);
        imports.brokers = Optional.of("127.0.0.1:9092");
    }

    @Test
    void theFirstInformixConnectorsKeysAreUnderstood() throws IOException {
        List<String> lines = save("""
                name=shop-connector
                connector.class=laoflch.debezium.connector.informix.InformixConnector
                tasks.max=1
                database.server.name=shop-1
                database.hostname=127.0.0.1
                database.port=9089
                database.user=informix
                database.password=s3cret
                database.dbname=shop
                database.history=io.debezium.relational.history.FileDatabaseHistory
                database.history.file.filename=history.dat
                database.server.id=7
                snapshot.mode=initial_schema_only
                table.whitelist=shop.informix.orders,shop\\\\.informix\\\\.item.*
                cdc.stop.logging.on.close=true
                decimal.handling.mode=string
                provide.transaction.metadata=true
                """);

        assertThat(lines.stream().filter(line -> line.startsWith("[source]")))
                .containsExactlyInAnyOrder(
                        "[source] type=debezium",
                        "[source] connector=informix",
                        "[source] user=informix",
                        "[source] password_file=new.password",
                        "[source] include=(?i)informix.orders,(?i)informix.item*",
                        "[source] snapshot=never",
                        "[source] database.dbname=shop",
                        "[source] database.hostname=127.0.0.1",
                        "[source] database.port=9089");
        assertThat(lines).contains("[format] decimals=string", "[format] transaction_topic=shop-1.transaction");
    }

    @ParameterizedTest
    @CsvSource({
        "db2.Db2Connector, db2, database.dbname, shop.{schema}.{table}",
        "oracle.OracleConnector, oracle, database.dbname, shop.{schema}.{table}",
        "sqlserver.SqlServerConnector, sqlserver, database.names, shop.SALES.{schema}.{table}"
    })
    void topicsAndMasksAreKept(String className, String name, String databaseKey, String topic) throws IOException {
        assertThat(save("""
                connector.class=io.debezium.connector.%s
                topic.prefix=shop
                database.hostname=127.0.0.1
                database.user=cdc
                %s=SALES
                column.mask.with.4.chars=app.customers.card
                schema.history.internal.kafka.topic=history
                log.mining.query.filter.mode=in
                driver.trustStorePassword=s3cret
                """.formatted(className, databaseKey)))
                .contains(
                        "[source] connector=" + name,
                        "[source] " + databaseKey + "=SALES",
                        "[source] column.mask.with.4.chars=app.customers.card",
                        "[source] snapshot=initial",
                        "[target] topic=" + topic)
                .noneMatch(line -> line.contains("history"));
    }

    @Test
    void mongoDbsListsAndConnectionStringAreCarriedOver() throws IOException {
        assertThat(save("""
                connector.class=io.debezium.connector.mongodb.MongoDbConnector
                topic.prefix=shop
                mongodb.connection.string=mongodb://cdc:s3cret@127.0.0.1:27017/?replicaSet=rs0
                database.include.list=shop
                collection.exclude.list=shop.audit
                field.exclude.list=shop.customers.card
                """))
                .contains(
                        "[source] include=(?i)shop.*",
                        "[source] exclude=(?i)shop.audit",
                        "[source] field.exclude.list=shop.customers.card",
                        "[source] mongodb.connection.string_file=new.mongodb.connection.string");
    }

    private List<String> save(String properties) throws IOException {
        List<String> lines = imports.save(imports.write("connector.properties", properties));
        assertThat(Files.readString(imports.output())).doesNotContain("s3cret");
        return lines;
    }
}
