package dev.tailrace.publisher.config;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.format.FormatConfig;
import dev.tailrace.publisher.model.TargetConnector;
import dev.tailrace.publisher.target.file.FileConnector;
import dev.tailrace.publisher.target.kafka.KafkaConnector;
import java.util.List;
import java.util.stream.Stream;

/** The values of {@code [target] type}. Only the classes of the chosen one are loaded. */
enum TargetType {
    KAFKA,
    FILE;

    /** Its own keys in {@code [target]}. */
    List<Setting<?>> settings() {
        return switch (this) {
            case KAFKA -> withPartition(KafkaConnector.SETTINGS);
            case FILE -> FileConnector.SETTINGS;
        };
    }

    /** Its own keys in a {@code [table]} section. */
    List<Setting<?>> tableSettings() {
        return switch (this) {
            case KAFKA -> withPartition(KafkaConnector.TABLE_SETTINGS);
            case FILE -> List.of();
        };
    }

    /** Whether it takes a key that is not declared, to hand it on. */
    boolean passesOn(String key) {
        return switch (this) {
            case KAFKA -> KafkaConnector.isClientKey(key);
            case FILE -> false;
        };
    }

    TargetConnector connector(String publisher, Section section, TableConfig tables, FormatConfig format) {
        return switch (this) {
            case KAFKA -> new KafkaConnector(publisher, section, tables.sectionsByTopic(), format.namesPublisher());
            case FILE -> new FileConnector(publisher, section, format.isBinary());
        };
    }

    private static List<Setting<?>> withPartition(List<Setting<?>> settings) {
        return Stream.<Setting<?>>concat(settings.stream(), Stream.of(TableConfig.PARTITION))
                .toList();
    }
}
