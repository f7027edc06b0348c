package dev.tailrace.publisher.format.powerexchange;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.format.layout.LayoutMaker;
import dev.tailrace.publisher.format.layout.Needs;
import dev.tailrace.publisher.format.powerexchange.MessageKey.Basis;
import dev.tailrace.publisher.format.powerexchange.PowerExchangeOptions.CommitMessages;
import dev.tailrace.publisher.format.powerexchange.ValueForms.Binary;
import dev.tailrace.publisher.format.powerexchange.ValueForms.LogicalType;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The keys of {@code [format]} that belong to the PowerExchange layouts. */
public final class PowerExchangeSettings {
    private enum Image {
        AFTER,
        BEFORE
    }

    private static final String OWN_TABLE_NAME = "table_name.";
    private static final String FIXED_KEY = "text:";

    private static final Setting<Boolean> BEFORE_IMAGES = Setting.flag(
                    "before_images", "whether an update carries its old values")
            .orElse("yes");
    private static final Setting<Boolean> PRESENCE_FLAGS = Setting.flag(
                    "presence_flags", "whether a flag tells a null from a value that is not known")
            .orElse("yes");
    private static final Setting<Boolean> DTL_COLUMNS = Setting.flag(
                    "dtl_columns", "whether the metadata has the DTL__ fields")
            .orElse("yes");
    private static final Setting<Binary> BINARY =
            Setting.choice("binary", Binary.class, "the form of binary values").orElse("base64");
    private static final Setting<Boolean> TIMESTAMP_COLUMN = Setting.flag(
                    "timestamp_column", "whether a message says when it was made")
            .orElse("no");
    private static final Setting<DateTimeFormatter> TIMESTAMP_FORMAT = Setting.of(
                    "timestamp_format", PowerExchangeSettings::timeFormat, "the pattern of that time")
            .orElse("yyyy-MM-dd HH:mm:ss.SSS");
    private static final Setting<Set<LogicalType>> LOGICAL_TYPES = Setting.of(
                    "logical_types",
                    PowerExchangeSettings::logicalTypes,
                    "the Avro logical types to use instead of text")
            .orElse("");
    private static final Setting<CommitMessages> COMMIT_MESSAGES = Setting.choice(
                    "commit_messages", CommitMessages.class, "the changed tables that hear of a commit")
            .orElse("none");
    private static final Setting<String> TABLE_NAME = Setting.of(
                    "table_name", PowerExchangeSettings::template, "the template of INFA_TABLE_NAME")
            .orElse("{schema}.{table}");
    private static final Setting<MessageKey> MESSAGE_KEY = Setting.of(
                    "message_key", PowerExchangeSettings::messageKey, "what a message's key is")
            .orElse("table");
    private static final Setting<String> KEY_DELIMITER = Setting.text(
                    "key_delimiter", "what joins the values of a key's columns")
            .orElse(",");
    private static final Setting<Image> KEY_IMAGE = Setting.choice(
                    "key_image", Image.class, "the row of an update that gives its key")
            .orElse("after");

    public static final List<Setting<?>> ALL = List.of(
            BEFORE_IMAGES,
            PRESENCE_FLAGS,
            DTL_COLUMNS,
            BINARY,
            TIMESTAMP_COLUMN,
            TIMESTAMP_FORMAT,
            LOGICAL_TYPES,
            COMMIT_MESSAGES,
            TABLE_NAME,
            MESSAGE_KEY,
            KEY_DELIMITER,
            KEY_IMAGE);

    private PowerExchangeSettings() {}

    /** Whether it is a key {@code table_name.SCHEMA.TABLE}. */
    public static boolean namesOneTable(String key) {
        return key.regionMatches(true, 0, OWN_TABLE_NAME, 0, OWN_TABLE_NAME.length());
    }

    /** The section's keys of that form, by the table that each names. */
    public static Map<String, Section.Entry> keysByTable(Section section) {
        var keys = new LinkedHashMap<String, Section.Entry>();
        for (Section.Entry entry : section.entries()) {
            if (namesOneTable(entry.key())) keys.put(entry.key().substring(OWN_TABLE_NAME.length()), entry);
        }
        return keys;
    }

    public static LayoutMaker read(String publisher, Section section, Arrangement arrangement) {
        boolean isGeneric = arrangement == Arrangement.GENERIC;
        boolean created = section.get(TIMESTAMP_COLUMN);
        if (isGeneric) Needs.refuse(section, List.of(LOGICAL_TYPES), "layout=flat or layout=nested");
        if (!created) Needs.refuse(section, List.of(TIMESTAMP_FORMAT), "timestamp_column=yes");
        var forms = new ValueForms(section.get(BINARY), section.get(LOGICAL_TYPES));
        var options = new PowerExchangeOptions(
                arrangement,
                Facet.of(section.get(PRESENCE_FLAGS), section.get(BEFORE_IMAGES)),
                isGeneric ? forms.textOnly() : forms,
                section.get(DTL_COLUMNS),
                created ? section.get(TIMESTAMP_FORMAT) : null,
                section.get(COMMIT_MESSAGES),
                section.get(TABLE_NAME),
                ownTableNames(section),
                key(section));
        return (skipped, writer, framing) -> new PowerExchangeLayout(publisher, options, skipped, writer, framing);
    }

    private static MessageKey key(Section section) {
        MessageKey key = section.get(MESSAGE_KEY);
        if (key.basis() == Basis.COLUMNS) {
            return new MessageKey(Basis.COLUMNS, section.get(KEY_DELIMITER), section.get(KEY_IMAGE) == Image.BEFORE);
        }
        Needs.refuse(section, List.of(KEY_DELIMITER, KEY_IMAGE), "message_key=columns");
        return key;
    }

    private static Map<String, String> ownTableNames(Section section) {
        Map<String, String> names = new HashMap<>();
        keysByTable(section).forEach((table, entry) -> {
            if (!table.contains(".") || entry.value().isEmpty()) {
                throw section.error(
                        entry, "this does not give one table a name.", "Write table_name.SCHEMA.TABLE=NAME.");
            }
            names.put(table, entry.value());
        });
        return names;
    }

    private static MessageKey messageKey(String value) {
        if (value.startsWith(FIXED_KEY)) return new MessageKey(Basis.TEXT, value.substring(FIXED_KEY.length()), false);
        return Stream.of(Basis.TABLE, Basis.COLUMNS, Basis.NONE)
                .filter(basis -> basis.name().equalsIgnoreCase(value))
                .map(basis -> new MessageKey(basis, "", false))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("Write table, columns, none, or text: and a fixed text."));
    }

    private static String template(String value) {
        if (!PowerExchangeOptions.PLACEHOLDER.matcher(value).replaceAll("").contains("{")) return value;
        throw new IllegalArgumentException("The placeholders are {schema} and {table}.");
    }

    private static Set<LogicalType> logicalTypes(String list) {
        Set<LogicalType> types = EnumSet.noneOf(LogicalType.class);
        for (String word : Setting.splitList(list)) types.add(Setting.parseChoice(word, LogicalType.class));
        return types;
    }

    private static DateTimeFormatter timeFormat(String pattern) {
        try {
            return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Write a pattern such as yyyy-MM-dd HH:mm:ss.SSS.", e);
        }
    }
}
