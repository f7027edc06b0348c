package dev.tailrace.publisher.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Kind} with its parameters.
 *
 * @param precision a decimal's digits, the number of bits, or the digits of an instant's fraction; otherwise 0
 * @param scale a decimal's scale, which may be negative or exceed the precision; otherwise 0
 * @param labels an enum's labels, in order, or Debezium's one name for what a text or an integer means
 */
public record ColumnType(
        Kind kind,
        int precision,
        int scale,
        List<String> labels,
        @Nullable ColumnType element) {
    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0, List.of(), null);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale, List.of(), null);
    }

    public static ColumnType bits(int count) {
        return new ColumnType(Kind.BITS, count, 0, List.of(), null);
    }

    public static ColumnType instant(int fractionDigits) {
        return new ColumnType(Kind.INSTANT, fractionDigits, 0, List.of(), null);
    }

    /** Text in a syntax that Debezium has a name for, such as {@code Ltree}. */
    public static ColumnType textIn(String syntax) {
        return new ColumnType(Kind.STRING, 0, 0, List.of(syntax), null);
    }

    public static ColumnType enumOf(List<String> labels) {
        return new ColumnType(Kind.ENUM, 0, 0, labels, null);
    }

    public static ColumnType setOf(List<String> labels) {
        return new ColumnType(Kind.ENUM_SET, 0, 0, labels, null);
    }

    public static ColumnType arrayOf(ColumnType element) {
        return new ColumnType(Kind.ARRAY, 0, 0, List.of(), element);
    }
}
