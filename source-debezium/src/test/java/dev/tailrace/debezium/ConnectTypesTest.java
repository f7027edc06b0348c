package dev.tailrace.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.IgnoringSink;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.ValueText;
import io.debezium.data.Bits;
import io.debezium.data.EnumSet;
import io.debezium.data.Json;
import io.debezium.data.TsVector;
import io.debezium.data.Uuid;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.data.Xml;
import io.debezium.data.geometry.Circle;
import io.debezium.data.geometry.Geography;
import io.debezium.data.geometry.Geometry;
import io.debezium.data.geometry.Line;
import io.debezium.data.geometry.Point;
import io.debezium.data.vector.DoubleVector;
import io.debezium.data.vector.FloatVector;
import io.debezium.data.vector.SparseDoubleVector;
import io.debezium.time.Interval;
import io.debezium.time.IsoDate;
import io.debezium.time.IsoTime;
import io.debezium.time.IsoTimestamp;
import io.debezium.time.MicroDuration;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoDuration;
import io.debezium.time.NanoTime;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.StructuredDate;
import io.debezium.time.StructuredDuration;
import io.debezium.time.StructuredTime;
import io.debezium.time.StructuredTimestamp;
import io.debezium.time.StructuredZonedTime;
import io.debezium.time.StructuredZonedTimestamp;
import io.debezium.time.Year;
import io.debezium.time.ZonedTime;
import io.debezium.time.ZonedTimestamp;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each type's schema comes from its own class, and its value is read back as exact text. */
class ConnectTypesTest {
    private static final Schema MONEY =
            Decimal.builder(2).parameter("connect.decimal.precision", "30").build();
    private static final Schema INTS =
            SchemaBuilder.array(Schema.OPTIONAL_INT32_SCHEMA).build();
    private static final String PLACEHOLDER = "__debezium_unavailable_value";

    @SuppressWarnings("JavaUtilDate")
    static Stream<Arguments> connect() {
        Schema pair = SchemaBuilder.struct()
                .field("n", MONEY)
                .field("s", SchemaBuilder.string().optional().defaultValue("x").build())
                .build();
        return Stream.of(
                of(Schema.BOOLEAN_SCHEMA, true, Kind.BOOLEAN, "true"),
                of(Schema.INT8_SCHEMA, (byte) -128, Kind.INT16, "-128"),
                of(Schema.INT16_SCHEMA, (short) -32768, Kind.INT16, "-32768"),
                of(Schema.INT32_SCHEMA, Integer.MIN_VALUE, Kind.INT32, "-2147483648"),
                of(Schema.INT64_SCHEMA, Long.MAX_VALUE, Kind.INT64, "9223372036854775807"),
                of(Schema.FLOAT32_SCHEMA, 0.1f, Kind.FLOAT32, "0.1"),
                of(Schema.FLOAT64_SCHEMA, Double.NaN, Kind.FLOAT64, "NaN"),
                of(Schema.STRING_SCHEMA, "ß😀", Kind.STRING, "ß😀"),
                of(Schema.BYTES_SCHEMA, new byte[] {0, -1}, Kind.BYTES, "\\x00ff"),
                of(Schema.BYTES_SCHEMA, ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1), Kind.BYTES, "\\x02"),
                arguments(INTS, Arrays.asList(1, null), ColumnType.arrayOf(ColumnType.of(Kind.INT32)), "[1,null]"),
                of(SchemaBuilder.array(INTS).build(), List.of(List.of(1), List.of()), Kind.JSON, "[[1],[]]"),
                of(
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA)
                                .build(),
                        Map.of("b", 2, "a", 1),
                        Kind.JSON,
                        "{\"a\":1,\"b\":2}"),
                of(
                        pair,
                        new Struct(pair).put("n", new BigDecimal("12345678901234567890.10")),
                        Kind.JSON,
                        "{\"n\":12345678901234567890.10,\"s\":null}"),
                arguments(MONEY, new BigDecimal("1.5"), ColumnType.decimal(30, 2), "1.50"),
                arguments(
                        MONEY,
                        new BigDecimal("-92233720368547758.09"),
                        ColumnType.decimal(30, 2),
                        "-92233720368547758.09"),
                of(Decimal.schema(2), new BigDecimal("1.50"), Kind.VARIABLE_DECIMAL, "1.50"),
                of(Date.SCHEMA, new java.util.Date(-86_400_000), Kind.DATE, "1969-12-31"),
                of(Time.SCHEMA, new java.util.Date(1001), Kind.TIME_MILLIS, "00:00:01.001"),
                of(Timestamp.SCHEMA, new java.util.Date(-1), Kind.TIMESTAMP_MILLIS, "1969-12-31T23:59:59.999"));
    }

    static Stream<Arguments> time() {
        return Stream.of(
                of(io.debezium.time.Date.schema(), -1, Kind.DATE, "1969-12-31"),
                of(io.debezium.time.Time.schema(), 1001, Kind.TIME_MILLIS, "00:00:01.001"),
                of(MicroTime.schema(), 1L, Kind.TIME_MICROS, "00:00:00.000001"),
                of(io.debezium.time.Timestamp.schema(), -1L, Kind.TIMESTAMP_MILLIS, "1969-12-31T23:59:59.999"),
                of(MicroTimestamp.schema(), -1L, Kind.TIMESTAMP_MICROS, "1969-12-31T23:59:59.999999"),
                of(MicroDuration.schema(), 1_500_000L, Kind.DURATION_MICROS, "PT1.5S"),
                of(ZonedTime.schema(), "10:00:00Z", Kind.ZONED_TIME, "10:00:00Z"),
                of(Year.schema(), 2155, Kind.YEAR, "2155"),
                named(NanoTime.schema(), 1L, Kind.INT64, "time.NanoTime"),
                named(NanoTimestamp.schema(), Long.MAX_VALUE, Kind.INT64, "time.NanoTimestamp"),
                named(NanoDuration.schema(), -1L, Kind.INT64, "time.NanoDuration"),
                named(
                        ZonedTimestamp.schema(),
                        "2026-01-01T00:00:00.123456789+02:00",
                        Kind.STRING,
                        "time.ZonedTimestamp"),
                named(Interval.schema(), "P1Y2M3DT4H5M6.7S", Kind.STRING, "time.Interval"),
                named(IsoDate.schema(), "2026-01-01Z", Kind.STRING, "time.IsoDate"),
                named(IsoTime.schema(), "10:00:00Z", Kind.STRING, "time.IsoTime"),
                named(IsoTimestamp.schema(), "2026-01-01T10:00:00Z", Kind.STRING, "time.IsoTimestamp"));
    }

    static Stream<Arguments> data() {
        Schema variable = VariableScaleDecimal.schema();
        Schema sparse = SparseDoubleVector.schema();
        Schema point = Point.builder().build();
        byte[] wkb = {1, 2};
        String uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
        return Stream.of(
                of(Json.schema(), "{}", Kind.JSON, "{}"),
                of(Xml.schema(), "<a/>", Kind.XML, "<a/>"),
                of(Uuid.schema(), uuid, Kind.UUID, uuid),
                arguments(io.debezium.data.Enum.schema("a,b"), "b", ColumnType.enumOf(List.of("a", "b")), "b"),
                arguments(EnumSet.schema("a,b"), "a,b", ColumnType.setOf(List.of("a", "b")), "a,b"),
                arguments(Bits.schema(10), new byte[] {1, 2}, ColumnType.bits(10), "1000000001"),
                of(
                        variable,
                        VariableScaleDecimal.fromLogical(variable, new BigDecimal("-0.000120")),
                        Kind.VARIABLE_DECIMAL,
                        "-0.000120"),
                named(SchemaBuilder.string().name("io.debezium.data.Ltree").build(), "a.b", Kind.STRING, "data.Ltree"),
                named(TsVector.builder().build(), "'a':1", Kind.STRING, "data.Tsvector"),
                of(
                        Geometry.schema(),
                        Geometry.createValue(Geometry.schema(), wkb, 4326),
                        Kind.GEOMETRY,
                        "\\xe61000000102"),
                of(
                        Geography.schema(),
                        Geometry.createValue(Geography.schema(), wkb, null),
                        Kind.GEOMETRY,
                        "\\x000000000102"),
                of(
                        point,
                        Point.createValue(point, 1, -2),
                        Kind.GEOMETRY_POINT,
                        "\\x000000000101000000000000000000f03f00000000000000c0"),
                arguments(
                        FloatVector.schema(), List.of(0.1f), ColumnType.arrayOf(ColumnType.of(Kind.FLOAT32)), "[0.1]"),
                arguments(
                        DoubleVector.schema(), List.of(0.1), ColumnType.arrayOf(ColumnType.of(Kind.FLOAT64)), "[0.1]"),
                of(
                        sparse,
                        SparseDoubleVector.fromLogical(sparse, "{2:0.5}/3"),
                        Kind.JSON,
                        "{\"dimensions\":3,\"vector\":{\"2\":0.5}}"));
    }

    static Stream<Struct> structs() {
        var time = OffsetDateTime.parse("2026-03-29T02:30:01.123456789+02:00");
        return Stream.of(
                Circle.createValue(Circle.schema(), 1, 2, 3.5),
                Line.createValue(Line.schema(), 1, 2, 3.5),
                StructuredDate.from(time.toLocalDate()),
                StructuredTime.from(time.toLocalTime()),
                StructuredTimestamp.from(time.toLocalDateTime()),
                StructuredZonedTime.from(time.toOffsetTime()),
                StructuredZonedTimestamp.from(time),
                StructuredDuration.from(StructuredDuration.schema(), 1, 2, 3, 4, 5, 6, 7));
    }

    @ParameterizedTest
    @MethodSource("structs")
    void anyOtherStructKeepsEachFieldInJson(Struct value) throws IOException {
        Struct row = row(value.schema(), value);
        var columns = new StructColumns(row.schema().fields(), Set.of());
        JsonNode json = new ObjectMapper().readTree(ValueText.of(columns.row(row), 0, ColumnType.of(Kind.JSON)));

        assertThat(columns.columns().get(0).type().kind()).isEqualTo(Kind.JSON);
        assertThat(json).hasSameSizeAs(value.schema().fields());
        value.schema().fields().stream()
                .filter(field -> field.schema().type().isPrimitive())
                .forEach(field ->
                        assertThat(json.get(field.name()).asText()).isEqualTo(String.valueOf(value.get(field))));
    }

    @ParameterizedTest(name = "{0}: {3}")
    @MethodSource({"connect", "time", "data"})
    void keepsEveryDigit(Schema schema, Object value, ColumnType type, String text) {
        Struct row = row(schema, value);
        var columns = new StructColumns(row.schema().fields(), Set.of());

        assertThat(columns.columns().get(0).type()).isEqualTo(type);
        assertThat(ValueText.of(columns.row(row), 0, type)).isEqualTo(text);
    }

    @Test
    void whatIsNoOrdinaryValueIsSaidToBeSo() {
        assertThat(oddities(SchemaBuilder.int32().optional().defaultValue(7).build(), null))
                .containsExactly("null");
        assertThat(oddities(MONEY, new BigDecimal("1.234"))).containsExactly("irregular 1.234");
        assertThat(oddities(Schema.STRING_SCHEMA, PLACEHOLDER)).containsExactly("unavailable");
        assertThat(oddities(Schema.BYTES_SCHEMA, PLACEHOLDER.getBytes(UTF_8))).containsExactly("unavailable");
        assertThat(oddities(INTS, PLACEHOLDER.chars().boxed().toList())).containsExactly("unavailable");
    }

    private static List<String> oddities(Schema schema, Object value) {
        var calls = new ArrayList<String>();
        Struct row = row(schema, value);
        new StructColumns(row.schema().fields(), Set.of()).row(row).read(0, new IgnoringSink() {
            @Override
            public void putNull() {
                calls.add("null");
            }

            @Override
            public void putUnavailable() {
                calls.add("unavailable");
            }

            @Override
            public void putIrregular(byte[] utf8, int offset, int length) {
                calls.add("irregular " + new String(utf8, offset, length, UTF_8));
            }
        });
        return calls;
    }

    private static Struct row(Schema schema, Object value) {
        return new Struct(SchemaBuilder.struct().field("c", schema).build()).put("c", value);
    }

    private static Arguments of(Schema schema, Object value, Kind kind, String text) {
        return arguments(schema, value, ColumnType.of(kind), text);
    }

    private static Arguments named(Schema schema, Object value, Kind kind, String name) {
        return arguments(schema, value, new ColumnType(kind, 0, 0, List.of(name), null), value.toString());
    }
}
