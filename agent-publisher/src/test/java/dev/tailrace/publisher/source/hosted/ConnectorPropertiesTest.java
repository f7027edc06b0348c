package dev.tailrace.publisher.source.hosted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorPropertiesTest {
    private static final Scope SCOPE = new Scope(List.of(new Glob("app.*")), List.of(new Glob("app.tmp$*")), Map.of());

    @TempDir
    Path folder;

    @Test
    void theConfigComesBeforeOurDefaults() throws IOException {
        Files.writeString(folder.resolve("store"), "s3cret\n");

        assertThat(properties(KnownConnector.INFORMIX, "heartbeat.interval.ms=5\ndriver.trustStorePassword_file=store"))
                .containsAllEntriesOf(Map.of(
                        "database.hostname", "db",
                        "database.port", "9088",
                        "database.dbname", "shop",
                        "cdc.stop.logging.on.close", "false",
                        "skipped.operations", "none",
                        "heartbeat.interval.ms", "5",
                        "driver.trustStorePassword", "s3cret"));
    }

    @ParameterizedTest
    @CsvSource({
        "table.include.list=a.b, Use include=",
        "snapshot.mode=when_needed, Use snapshot=",
        "transforms.unwrap.type=x, Use [format]",
        "heartbeat.interval.ms=0, the checkpoint stands still",
        "event.processing.failure.handling.mode=skip, needs this to be fail",
        "column.exlude.list=a.b.c, Did you mean column.exclude.list?",
        "signal.data.collection=a.b, --restart=snapshot"
    })
    void aKeyThatWouldUndoAGuaranteeIsRefused(String line, String message) {
        assertThatThrownBy(() -> properties(KnownConnector.DB2, line)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "DB2, app.orders, true",
        "DB2, APP.ORDERS, true",
        "DB2, app.tmp$1, false",
        "DB2, app.TMP$1, true",
        "DB2, appXorders, false",
        "INFORMIX, shop.app.orders, true",
        "INFORMIX, shop.app.tmp$1, false"
    })
    void theConnectorReadsTheTablesInScopeAndThoseThatDifferOnlyInCase(KnownConnector kind, String table, boolean read)
            throws IOException {
        assertThat(matches(properties(kind, "").get("table.include.list"), table))
                .isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, app.orders, false",
        "POSTGRES, '\"app\".\"orders\"', false",
        "POSTGRES, App.orders, true",
        "POSTGRES, app.tmp$1, true",
        "MONGODB, app.orders.old, false",
        "SQLSERVER, shop.app.orders, false",
        "SQLSERVER, shop.app.tmp$1, true",
        "SQLSERVER, app.other.orders, true",
        "DB2, app.orders, false"
    })
    void aWiderScopeLoadsOnlyWhatWasLeftOut(KnownConnector kind, String table, boolean loaded) {
        assertThat(matches(TablePatterns.outside(SCOPE.include(), SCOPE.exclude(), kind), table))
                .isEqualTo(loaded);
    }

    private static boolean matches(String regex, String table) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(table).matches();
    }

    private Map<String, String> properties(KnownConnector kind, String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("a.cfg"), "[source]\nurl=" + kind + "://db/shop\n" + lines);
        Section source = ConfigFile.read(file).sections().stream()
                .filter(section -> section.name().equals("source"))
                .findFirst()
                .orElseThrow();
        return new ConnectorProperties("shop", source, kind, kind.className(), SCOPE).all();
    }
}
