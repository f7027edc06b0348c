package dev.tailrace.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.ValueSink;
import io.debezium.data.geometry.Point;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Maps Connect's types and Debezium's. None loses a digit: one with no kind of its own keeps its form and its name. */
final class ConnectTypes {
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.";
    private static final String PRECISION = "connect.decimal.precision";

    private ConnectTypes() {}

    static ConnectType of(Schema schema) {
        String name = Objects.requireNonNullElse(schema.name(), "");
        return switch (name) {
            case CONNECT + "Decimal" -> decimal(schema);
            case CONNECT + "Date" ->
                new ConnectType(
                        Kind.DATE,
                        (value, sink) ->
                                sink.putInt(Math.toIntExact(Math.floorDiv(millis(value), TimeUnit.DAYS.toMillis(1)))));
            case CONNECT + "Time" ->
                new ConnectType(Kind.TIME_MILLIS, (value, sink) -> sink.putInt(Math.toIntExact(millis(value))));
            case CONNECT + "Timestamp" ->
                new ConnectType(Kind.TIMESTAMP_MILLIS, (value, sink) -> sink.putLong(millis(value)));
            case DEBEZIUM + "time.Date" -> new ConnectType(Kind.DATE, ConnectTypes::putInt);
            case DEBEZIUM + "time.Time" -> new ConnectType(Kind.TIME_MILLIS, ConnectTypes::putInt);
            case DEBEZIUM + "time.MicroTime" -> new ConnectType(Kind.TIME_MICROS, ConnectTypes::putLong);
            case DEBEZIUM + "time.Timestamp" -> new ConnectType(Kind.TIMESTAMP_MILLIS, ConnectTypes::putLong);
            case DEBEZIUM + "time.MicroTimestamp" -> new ConnectType(Kind.TIMESTAMP_MICROS, ConnectTypes::putLong);
            case DEBEZIUM + "time.MicroDuration" -> new ConnectType(Kind.DURATION_MICROS, ConnectTypes::putLong);
            case DEBEZIUM + "time.ZonedTime" -> new ConnectType(Kind.ZONED_TIME, ConnectTypes::putText);
            case DEBEZIUM + "data.Json" -> new ConnectType(Kind.JSON, ConnectTypes::putText);
            case DEBEZIUM + "data.Xml" -> new ConnectType(Kind.XML, ConnectTypes::putText);
            case DEBEZIUM + "data.Uuid" -> new ConnectType(Kind.UUID, ConnectTypes::putText);
            case DEBEZIUM + "data.Enum" -> new ConnectType(ColumnType.enumOf(labels(schema)), ConnectTypes::putText);
            case DEBEZIUM + "data.Bits" ->
                new ConnectType(
                        ColumnType.bits(
                                Integer.parseInt(parameter(schema, "length").orElse("0"))),
                        ConnectTypes::putBytes);
            case DEBEZIUM + "data.VariableScaleDecimal" ->
                new ConnectType(
                        Kind.VARIABLE_DECIMAL,
                        (value, sink) -> putDecimal(
                                new BigDecimal(
                                        new BigInteger(((Struct) value).getBytes("value")),
                                        ((Struct) value).getInt32("scale")),
                                sink));
            case DEBEZIUM + "data.EnumSet" -> new ConnectType(ColumnType.setOf(labels(schema)), ConnectTypes::putText);
            case DEBEZIUM + "time.Year" -> new ConnectType(Kind.YEAR, ConnectTypes::putInt);
            case DEBEZIUM + "data.geometry.Geometry", DEBEZIUM + "data.geometry.Geography" ->
                new ConnectType(
                        Kind.GEOMETRY,
                        (value, sink) -> putGeometry((Struct) value, ((Struct) value).getBytes("wkb"), sink));
            case DEBEZIUM + "data.geometry.Point" -> new ConnectType(Kind.GEOMETRY_POINT, ConnectTypes::putPoint);
            default ->
                byForm(schema, name.startsWith(DEBEZIUM) ? List.of(name.substring(DEBEZIUM.length())) : List.of());
        };
    }

    /** The type in words, for people. */
    static String describe(Schema schema) {
        if (schema.name() == null)
            return schema.type() == Schema.Type.ARRAY
                    ? describe(schema.valueSchema()) + "[]"
                    : schema.type().getName();
        String name = schema.name().substring(schema.name().lastIndexOf('.') + 1);
        return name
                + parameter(schema, PRECISION)
                        .map(digits ->
                                "(" + digits + "," + parameter(schema, "scale").orElse("0") + ")")
                        .orElse("");
    }

    private static ConnectType byForm(Schema schema, List<String> meaning) {
        return switch (schema.type()) {
            case BOOLEAN -> new ConnectType(Kind.BOOLEAN, (value, sink) -> sink.putBoolean((Boolean) value));
            case INT8, INT16 -> new ConnectType(Kind.INT16, ConnectTypes::putInt);
            case INT32 -> new ConnectType(new ColumnType(Kind.INT32, 0, 0, meaning, null), ConnectTypes::putInt);
            case INT64 -> new ConnectType(new ColumnType(Kind.INT64, 0, 0, meaning, null), ConnectTypes::putLong);
            case FLOAT32 -> new ConnectType(Kind.FLOAT32, (value, sink) -> sink.putFloat((Float) value));
            case FLOAT64 -> new ConnectType(Kind.FLOAT64, (value, sink) -> sink.putDouble((Double) value));
            case STRING -> new ConnectType(new ColumnType(Kind.STRING, 0, 0, meaning, null), ConnectTypes::putText);
            case BYTES -> new ConnectType(Kind.BYTES, ConnectTypes::putBytes);
            case ARRAY -> schema.valueSchema().type() == Schema.Type.ARRAY ? json() : array(of(schema.valueSchema()));
            case MAP, STRUCT -> json();
        };
    }

    /** A value may have fewer places than its column, but never more. */
    private static ConnectType decimal(Schema schema) {
        Optional<String> precision = parameter(schema, PRECISION);
        if (precision.isEmpty())
            return new ConnectType(Kind.VARIABLE_DECIMAL, (value, sink) -> putDecimal((BigDecimal) value, sink));
        int scale = Integer.parseInt(parameter(schema, "scale").orElse("0"));
        return new ConnectType(ColumnType.decimal(Integer.parseInt(precision.get()), scale), (value, sink) -> {
            var number = (BigDecimal) value;
            if (number.scale() > scale && number.stripTrailingZeros().scale() > scale)
                sink.putIrregular(number.toPlainString());
            else putDecimal(number.setScale(scale), sink);
        });
    }

    private static void putInt(Object value, ValueSink sink) {
        sink.putInt(((Number) value).intValue());
    }

    private static void putLong(Object value, ValueSink sink) {
        sink.putLong((Long) value);
    }

    private static void putText(Object value, ValueSink sink) {
        sink.putText((String) value);
    }

    private static void putBytes(Object value, ValueSink sink) {
        byte[] bytes = bytes(value);
        sink.putBytes(bytes, 0, bytes.length);
    }

    private static void putDecimal(BigDecimal number, ValueSink sink) {
        BigInteger unscaled = number.unscaledValue();
        if (unscaled.bitLength() < Long.SIZE - 1) sink.putDecimal(unscaled.longValue(), number.scale());
        else sink.putDecimal(unscaled, number.scale());
    }

    private static void putPoint(Object value, ValueSink sink) {
        var point = (Struct) value;
        putGeometry(
                point,
                Point.createValue(point.schema(), point.getFloat64("x"), point.getFloat64("y"))
                        .getBytes("wkb"),
                sink);
    }

    private static void putGeometry(Struct geometry, byte[] wkb, ValueSink sink) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + wkb.length).order(ByteOrder.LITTLE_ENDIAN);
        putBytes(
                bytes.putInt(Objects.requireNonNullElse(geometry.getInt32("srid"), 0))
                        .put(wkb)
                        .array(),
                sink);
    }

    private static List<String> labels(Schema schema) {
        return Setting.splitList(parameter(schema, "allowed").orElse(""));
    }

    private static ConnectType array(ConnectType element) {
        return new ConnectType(ColumnType.arrayOf(element.type()), (value, sink) -> {
            List<?> items = (List<?>) value;
            sink.beginArray(items.size());
            for (Object item : items) {
                if (item == null) sink.putNull();
                else element.writer().accept(item, sink);
            }
            sink.endArray();
        });
    }

    private static ConnectType json() {
        return new ConnectType(
                Kind.JSON, (value, sink) -> sink.putText(toJson(value).toString()));
    }

    private static JsonNode toJson(@Nullable Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof Struct struct) {
            ObjectNode fields = nodes.objectNode();
            struct.schema()
                    .fields()
                    .forEach(field -> fields.set(field.name(), toJson(struct.getWithoutDefault(field.name()))));
            return fields;
        }
        if (value instanceof Map<?, ?> map) {
            var sorted = new TreeMap<String, JsonNode>();
            map.forEach((key, item) -> sorted.put(String.valueOf(key), toJson(item)));
            return nodes.objectNode().setAll(sorted);
        }
        if (value instanceof List<?> list) {
            ArrayNode items = nodes.arrayNode();
            list.forEach(item -> items.add(toJson(item)));
            return items;
        }
        return nodes.pojoNode(value instanceof ByteBuffer ? bytes(value) : value);
    }

    private static byte[] bytes(Object value) {
        if (!(value instanceof ByteBuffer buffer)) return (byte[]) value;
        var bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    @SuppressWarnings("JavaUtilDate") // Connect's own types are of this class.
    private static long millis(Object date) {
        return ((Date) date).getTime();
    }

    private static Optional<String> parameter(Schema schema, String name) {
        return Optional.ofNullable(schema.parameters()).map(parameters -> parameters.get(name));
    }
}
