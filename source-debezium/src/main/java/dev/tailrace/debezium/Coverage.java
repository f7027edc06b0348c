package dev.tailrace.debezium;

import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.hosted.KnownConnector;
import dev.tailrace.publisher.source.hosted.TablePatterns;
import java.util.List;
import java.util.stream.Stream;

/** The tables that need no load, as patterns, since a connector does not list its tables. */
record Coverage(List<String> include, List<String> exclude) {
    static final Coverage NONE = new Coverage(List.of(), List.of());

    static Coverage of(Scope scope) {
        return new Coverage(
                scope.include().stream().map(Glob::pattern).toList(),
                scope.exclude().stream().map(Glob::pattern).toList());
    }

    /** May say no although it holds every table that exists. */
    boolean holdsAllOf(Coverage other) {
        return include.containsAll(other.include) && other.exclude.containsAll(exclude);
    }

    Coverage without(List<TableName> tables) {
        return new Coverage(
                include,
                Stream.concat(exclude.stream(), tables.stream().map(TableName::toString))
                        .distinct()
                        .toList());
    }

    /** Names the other tables to a connector. */
    String others(KnownConnector kind) {
        return TablePatterns.outside(
                include.stream().map(Glob::new).toList(),
                exclude.stream().map(Glob::new).toList(),
                kind);
    }
}
