package dev.tailrace.publisher.source.postgres;

import static dev.tailrace.publisher.source.LoginSettings.PASSWORD;
import static dev.tailrace.publisher.source.LoginSettings.PASSWORD_FILE;
import static dev.tailrace.publisher.source.LoginSettings.URL;
import static dev.tailrace.publisher.source.LoginSettings.USER;

import dev.tailrace.control.config.Secret;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Source;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/** The {@code [source]} section for {@code type=postgres}. */
public final class PostgresConnector implements Connector {
    /** Leaves room in PostgreSQL's 63 bytes for the suffix of the second publication. */
    private static final int MAX_DEFAULT_NAME = 55;

    static final Setting<String> SLOT = Setting.of("slot", PostgresConnector::slotName, "the replication slot");
    static final Setting<String> PUBLICATION = Setting.text("publication", "the publication");
    public static final List<Setting<?>> SETTINGS = List.of(URL, USER, PASSWORD, PASSWORD_FILE, SLOT, PUBLICATION);

    private final Login login;
    private final String slot;
    private final String publication;
    private final Scope scope;

    /** Set once a column turns up that cannot be streamed in binary. */
    private final AtomicBoolean textOnly = new AtomicBoolean();

    public PostgresConnector(String publisher, Section section, Scope scope) {
        JdbcUrl url = JdbcUrl.read(section, URL);
        String ownName = ownName(publisher);
        String password = Secret.find(section, PASSWORD, PASSWORD_FILE).orElse(null);
        this.login = new Login(url.text(), url.address(), section.get(USER), password, ownName);
        this.slot = section.find(SLOT).orElse(ownName);
        this.publication = section.find(PUBLICATION).orElse(ownName);
        this.scope = scope;
    }

    @Override
    public Source connect() {
        return new PostgresSource(login, slot, publication, scope, textOnly);
    }

    /** What a publisher calls its slot and publication, unless the config names them. */
    public static String ownName(String publisher) {
        String name = "tailrace_" + publisher.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        if (name.length() <= MAX_DEFAULT_NAME) return name;
        return name.substring(0, MAX_DEFAULT_NAME - 8) + HexFormat.of().toHexDigits(publisher.hashCode());
    }

    private static String slotName(String name) {
        if (name.matches("[a-z0-9_]{1,63}")) return name;
        throw new IllegalArgumentException("Use up to 63 lower-case letters, digits and underscores.");
    }
}
