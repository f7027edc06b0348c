package dev.tailrace.publisher.model;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a {@code [table]} section says about the table's columns and changes.
 *
 * @param key the key's columns in place of the table's own, if not empty
 * @param include the only columns to publish, if not empty
 * @param mayBeMissing those of the named columns that the table need not have
 */
public record TableRules(
        List<String> key,
        Set<String> include,
        Set<String> exclude,
        Set<String> redact,
        Set<String> hash,
        Set<String> asText,
        Set<String> mayBeMissing,
        boolean insertOnly) {
    public static final TableRules NONE =
            new TableRules(List.of(), Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), false);

    public boolean publishes(String column) {
        return (include.isEmpty() || include.contains(column)) && !exclude.contains(column);
    }

    public boolean hides(String column) {
        return !publishes(column) || redact.contains(column) || hash.contains(column);
    }

    /** Every column that a rule names. */
    public List<String> named() {
        return Stream.of(key, include, exclude, redact, hash, asText)
                .flatMap(Collection::stream)
                .distinct()
                .sorted()
                .toList();
    }

    public boolean hidesAnything() {
        return !(include.isEmpty() && exclude.isEmpty() && redact.isEmpty() && hash.isEmpty());
    }
}
