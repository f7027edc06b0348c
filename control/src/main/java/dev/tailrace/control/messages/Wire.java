package dev.tailrace.control.messages;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Public records as the same JSON that {@link dev.tailrace.control.Json} gives, on Jackson's streaming layer alone:
 * starting its data binding takes longer than all the rest of a {@code tailmon} command.
 */
public final class Wire {
    private static final JsonFactory JSON = new JsonFactory();
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return Shape.of(type);
        }
    };

    private record Shape(Constructor<?> constructor, List<String> names, Method[] accessors, Type[] types) {
        static Shape of(Class<?> type) {
            RecordComponent[] components = type.getRecordComponents();
            var names = new ArrayList<String>();
            var accessors = new Method[components.length];
            var types = new Type[components.length];
            var classes = new Class<?>[components.length];
            for (int i = 0; i < components.length; i++) {
                names.add(snakeCase(components[i].getName()));
                accessors[i] = components[i].getAccessor();
                types[i] = components[i].getGenericType();
                classes[i] = components[i].getType();
            }
            try {
                return new Shape(type.getConstructor(classes), names, accessors, types);
            } catch (NoSuchMethodException e) {
                throw new IllegalArgumentException(type + " is not public", e);
            }
        }
    }

    private Wire() {}

    public static byte[] write(Object value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            write(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
        return bytes.toByteArray();
    }

    /** A record's fields under their JSON names, in order, for a caller that adds some of its own. */
    public static Map<String, @Nullable Object> fields(Record value) {
        Shape shape = SHAPES.get(value.getClass());
        var fields = new LinkedHashMap<String, @Nullable Object>();
        try {
            for (int i = 0; i < shape.accessors.length; i++) {
                fields.put(shape.names.get(i), shape.accessors[i].invoke(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
        return fields;
    }

    /** Unknown fields are ignored, so that versions can mix. */
    public static <T extends Record> T read(byte[] json, Class<T> type) throws ProtocolException {
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            return type.cast(readRecord(in, SHAPES.get(type)));
        } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
            throw new ProtocolException("not a " + type.getSimpleName() + " that this version understands");
        }
    }

    private static void write(JsonGenerator out, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        if (value instanceof Record) {
            Shape shape = SHAPES.get(value.getClass());
            out.writeStartObject();
            for (int i = 0; i < shape.accessors.length; i++) {
                out.writeFieldName(shape.names.get(i));
                write(out, shape.accessors[i].invoke(value));
            }
            out.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                out.writeFieldName(entry.getKey().toString());
                write(out, entry.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object item : list) write(out, item);
            out.writeEndArray();
        } else {
            out.writeObject(value instanceof Enum<?> constant ? constant.name() : value);
        }
    }

    private static @Nullable Object read(JsonParser in, Type type) throws IOException, ReflectiveOperationException {
        if (in.currentToken() == JsonToken.VALUE_NULL) return null;
        if (type instanceof ParameterizedType generic) return readCollection(in, generic);
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) return readRecord(in, SHAPES.get(plain));
        if (plain == boolean.class) return in.getBooleanValue();
        if (plain == int.class || plain == Integer.class) return in.getIntValue();
        if (plain == long.class || plain == Long.class) return in.getLongValue();
        expect(in, JsonToken.VALUE_STRING);
        if (plain == String.class) return in.getText();
        for (Object constant : plain.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(in.getText())) return constant;
        }
        throw new IOException("unknown constant");
    }

    private static Object readRecord(JsonParser in, Shape shape) throws IOException, ReflectiveOperationException {
        expect(in, JsonToken.START_OBJECT);
        @Nullable Object[] values = new Object[shape.types.length];
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            int index = shape.names.indexOf(in.currentName());
            in.nextToken();
            if (index < 0) in.skipChildren();
            else values[index] = read(in, shape.types[index]);
        }
        return shape.constructor.newInstance(values);
    }

    private static Object readCollection(JsonParser in, ParameterizedType type)
            throws IOException, ReflectiveOperationException {
        Type[] arguments = type.getActualTypeArguments();
        if (type.getRawType().equals(List.class)) {
            expect(in, JsonToken.START_ARRAY);
            var list = new ArrayList<@Nullable Object>();
            while (in.nextToken() != JsonToken.END_ARRAY) list.add(read(in, arguments[0]));
            return list;
        }
        expect(in, JsonToken.START_OBJECT);
        var map = new LinkedHashMap<String, @Nullable Object>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            String key = in.currentName();
            in.nextToken();
            map.put(key, read(in, arguments[1]));
        }
        return map;
    }

    private static void expect(JsonParser in, JsonToken token) throws IOException {
        if (in.currentToken() != token) throw new IOException("expected " + token);
    }

    private static String snakeCase(String name) {
        var snake = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (Character.isUpperCase(name.charAt(i))) snake.append('_');
            snake.append(Character.toLowerCase(name.charAt(i)));
        }
        return snake.toString();
    }
}
