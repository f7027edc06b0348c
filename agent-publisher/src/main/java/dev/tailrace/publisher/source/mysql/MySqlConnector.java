package dev.tailrace.publisher.source.mysql;

import static dev.tailrace.publisher.source.LoginSettings.PASSWORD;
import static dev.tailrace.publisher.source.LoginSettings.PASSWORD_FILE;
import static dev.tailrace.publisher.source.LoginSettings.URL;
import static dev.tailrace.publisher.source.LoginSettings.USER;

import dev.tailrace.control.config.Secret;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.source.mysql.types.CharacterSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code [source]} section for {@code type=mysql}, which is MariaDB too. */
public final class MySqlConnector implements Connector {
    static final Setting<List<String>> IGNORE_STATEMENTS_ON = Setting.list(
                    "ignore_statements_on", "tables, not captured, whose statement-format writes reach none that is")
            .orElse("");
    public static final List<Setting<?>> SETTINGS = List.of(URL, USER, PASSWORD, PASSWORD_FILE, IGNORE_STATEMENTS_ON);

    private final Login login;
    private final Scope scope;
    private final List<Glob> harmlessStatementTables;
    /** Kept from one connection to the next, as some take the server a while to list. */
    private final Map<String, CharacterSet> charsets = new ConcurrentHashMap<>();

    public MySqlConnector(Section section, Scope scope) {
        String password = Secret.find(section, PASSWORD, PASSWORD_FILE).orElse(null);
        login = Login.of(section.get(URL), section.get(USER), password)
                .orElseThrow(() ->
                        section.error(URL, "this is no MySQL JDBC URL.", "Write jdbc:mysql://HOST:PORT/DATABASE."));
        this.scope = scope;
        harmlessStatementTables =
                section.get(IGNORE_STATEMENTS_ON).stream().map(Glob::new).toList();
    }

    @Override
    public Source connect() {
        var database = new Database(login);
        return new MySqlSource(database, new Catalog(database, scope, charsets), harmlessStatementTables);
    }

    @Override
    public boolean rangesShowKeys() {
        return true;
    }
}
