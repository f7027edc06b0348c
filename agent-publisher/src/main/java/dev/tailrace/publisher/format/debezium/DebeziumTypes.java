package dev.tailrace.publisher.format.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.publisher.format.encoding.Field;
import dev.tailrace.publisher.format.encoding.Shape;
import dev.tailrace.publisher.format.encoding.Shape.Form;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.ColumnType;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Debezium's type mapping. {@link DebeziumSink} writes the values to match. */
record DebeziumTypes(boolean decimalsAsText) {
    static final Shape STRING = Shape.of(Form.STRING);
    static final Shape LONG = Shape.of(Form.INT64);

    /** A struct that Avro and Connect know by the same name. */
    static Shape struct(String name, int version, Field... fields) {
        return Shape.struct(name, List.of(fields)).named(name, version);
    }

    static Shape enumOf(List<String> labels) {
        return STRING.named("io.debezium.data.Enum", 1).withParameter("allowed", String.join(",", labels));
    }

    Field field(Column column, boolean optional) {
        Shape shape = shapeOf(column.type());
        return new Field(column.name(), optional ? shape.optional() : shape);
    }

    Field keyField(Column column, boolean optional) {
        String text = column.keyDefault();
        Object fallback = optional || text == null ? null : keyDefault(column.type(), text);
        return fallback == null
                ? field(column, optional)
                : new Field(column.name(), shapeOf(column.type()).withDefault(fallback));
    }

    Shape shapeOf(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Shape.of(Form.BOOLEAN);
            case INT16 -> Shape.of(Form.INT16);
            case INT32 -> plainOrNamed(Form.INT32, type);
            case INT64 -> plainOrNamed(Form.INT64, type);
            case FLOAT32 -> Shape.of(Form.FLOAT);
            case FLOAT64 -> Shape.of(Form.DOUBLE);
            case DECIMAL -> decimalsAsText ? STRING : Shape.decimal(type.precision(), type.scale());
            case VARIABLE_DECIMAL -> decimalsAsText ? STRING : variableDecimal();
            case STRING -> plainOrNamed(Form.STRING, type);
            case JSON -> semantic(Form.STRING, "data.Json");
            case XML -> semantic(Form.STRING, "data.Xml");
            case UUID -> semantic(Form.STRING, "data.Uuid");
            case ENUM -> enumOf(type.labels());
            case ENUM_SET ->
                semantic(Form.STRING, "data.EnumSet").withParameter("allowed", String.join(",", type.labels()));
            case YEAR -> semantic(Form.INT32, "time.Year");
            case BYTES -> Shape.of(Form.BYTES);
            case BITS -> semantic(Form.BYTES, "data.Bits").withParameter("length", Integer.toString(type.precision()));
            case DATE -> semantic(Form.INT32, "time.Date");
            case TIME_MILLIS -> semantic(Form.INT32, "time.Time");
            case TIME_MICROS -> semantic(Form.INT64, "time.MicroTime");
            case TIMESTAMP_MILLIS -> semantic(Form.INT64, "time.Timestamp");
            case TIMESTAMP_MICROS -> semantic(Form.INT64, "time.MicroTimestamp");
            case INSTANT -> semantic(Form.STRING, "time.ZonedTimestamp");
            case ZONED_TIME -> semantic(Form.STRING, "time.ZonedTime");
            case DURATION_MICROS -> semantic(Form.INT64, "time.MicroDuration");
            case POINT, GEOMETRY_POINT -> point();
            case GEOMETRY -> geometry();
            case ARRAY -> Shape.arrayOf(shapeOf(requireNonNull(type.element())).optional());
        };
    }

    /** Debezium writes the type's zero for a default that is an expression, such as a sequence's next value. */
    private static @Nullable Object keyDefault(ColumnType type, String constant) {
        boolean isExpression = constant.isEmpty();
        return switch (type.kind()) {
            case STRING, ENUM -> constant;
            case BOOLEAN -> Boolean.valueOf(constant);
            case INT16, INT32 -> constant.matches("-?\\d{1,9}") ? Integer.parseInt(constant) : 0;
            case INT64 -> constant.matches("-?\\d{1,18}") ? Long.parseLong(constant) : 0L;
            case UUID -> isExpression ? new UUID(0, 0).toString() : constant;
            case DATE -> isExpression ? 0 : null;
            case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> isExpression ? 0L : null;
            case INSTANT -> isExpression ? epoch(type.precision()) : null;
            default -> null;
        };
    }

    private static String epoch(int fractionDigits) {
        return "1970-01-01T00:00:00" + (fractionDigits == 0 ? "" : "." + "0".repeat(fractionDigits)) + "Z";
    }

    private static Shape plainOrNamed(Form form, ColumnType type) {
        if (type.labels().isEmpty()) return Shape.of(form);
        String name = type.labels().get(0);
        return semantic(form, name.contains(".") ? name : "data." + name);
    }

    private static Shape semantic(Form type, String name) {
        return Shape.of(type).named("io.debezium." + name, 1);
    }

    private static Shape variableDecimal() {
        return struct(
                        "io.debezium.data.VariableScaleDecimal",
                        1,
                        new Field("scale", Shape.of(Form.INT32)),
                        new Field("value", Shape.of(Form.BYTES)))
                .withDoc("Variable scaled decimal");
    }

    private static Shape geometry() {
        return struct(
                        "io.debezium.data.geometry.Geometry",
                        1,
                        new Field("wkb", Shape.of(Form.BYTES)),
                        new Field("srid", Shape.of(Form.INT32).optional()))
                .withDoc("Geometry");
    }

    private static Shape point() {
        return struct(
                        "io.debezium.data.geometry.Point",
                        1,
                        new Field("x", Shape.of(Form.DOUBLE)),
                        new Field("y", Shape.of(Form.DOUBLE)),
                        new Field("wkb", Shape.of(Form.BYTES).optional()),
                        new Field("srid", Shape.of(Form.INT32).optional()))
                .withDoc("Geometry (POINT)");
    }
}
