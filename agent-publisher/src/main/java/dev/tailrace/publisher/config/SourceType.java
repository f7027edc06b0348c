package dev.tailrace.publisher.config;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.source.hosted.HostedConnector;
import dev.tailrace.publisher.source.mysql.MySqlConnector;
import dev.tailrace.publisher.source.postgres.PostgresConnector;
import java.util.List;

/** The values of {@code [source] type}. Only the classes of the chosen one are loaded. */
enum SourceType {
    POSTGRES,
    MYSQL,
    DEBEZIUM;

    /** Its own keys in {@code [source]}. */
    List<Setting<?>> settings() {
        return switch (this) {
            case POSTGRES -> PostgresConnector.SETTINGS;
            case MYSQL -> MySqlConnector.SETTINGS;
            case DEBEZIUM -> HostedConnector.SETTINGS;
        };
    }

    /** Whether it takes a key that is not declared, to hand it on. */
    boolean passesOn(String key) {
        return switch (this) {
            case POSTGRES, MYSQL -> false;
            case DEBEZIUM -> HostedConnector.passesOn(key);
        };
    }

    Connector connector(String publisher, Section section, Scope scope) {
        return switch (this) {
            case MYSQL -> new MySqlConnector(section, scope);
            case POSTGRES -> new PostgresConnector(publisher, section, scope);
            case DEBEZIUM -> new HostedConnector(publisher, section, scope);
        };
    }
}
