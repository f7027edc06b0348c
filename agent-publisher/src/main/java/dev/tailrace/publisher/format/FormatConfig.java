package dev.tailrace.publisher.format;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.format.debezium.DebeziumSettings;
import dev.tailrace.publisher.format.encoding.Encoding;
import dev.tailrace.publisher.format.framing.Framing;
import dev.tailrace.publisher.format.framing.JsonFraming;
import dev.tailrace.publisher.format.framing.StoredFraming;
import dev.tailrace.publisher.format.layout.LayoutMaker;
import dev.tailrace.publisher.format.layout.Needs;
import dev.tailrace.publisher.format.powerexchange.Arrangement;
import dev.tailrace.publisher.format.powerexchange.PowerExchangeSettings;
import dev.tailrace.publisher.format.registry.RegistryConfig;
import dev.tailrace.publisher.format.registry.RegistryFraming;
import dev.tailrace.publisher.model.Format;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.SchemaStore;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The {@code [format]} section of a publisher's config. */
public final class FormatConfig {
    private enum LayoutName {
        DEBEZIUM,
        UNWRAPPED,
        FLAT,
        NESTED,
        GENERIC
    }

    private enum AvroFraming {
        SINGLE_OBJECT,
        NONE;

        @Override
        public String toString() {
            return name().replace('_', '-');
        }
    }

    private static final Setting<LayoutName> LAYOUT =
            Setting.choice("layout", LayoutName.class, "what the messages hold").orElse("debezium");
    private static final Setting<Encoding> ENCODING = Setting.choice(
                    "encoding", Encoding.class, "how the messages become bytes")
            .orElse("avro");
    private static final Setting<AvroFraming> FRAMING = Setting.choice(
                    "framing", AvroFraming.class, "what comes before an Avro body with no registry")
            .orElse("single-object");
    private static final Setting<Set<Operation>> SKIP_OPERATIONS = Setting.of(
                    "skip_operations", FormatConfig::operations, "the operations that are not published")
            .orElse("none");

    public static final List<Setting<?>> SETTINGS = Stream.<List<Setting<?>>>of(
                    List.of(LAYOUT, ENCODING, FRAMING, SKIP_OPERATIONS),
                    RegistryConfig.ALL,
                    DebeziumSettings.ALL,
                    PowerExchangeSettings.ALL)
            .flatMap(List::stream)
            .toList();

    private final Encoding encoding;
    private final Set<Operation> skipped;
    private final LayoutMaker layout;
    private final boolean namesPublisher;
    private final Function<SchemaStore, Framing> framing;

    private FormatConfig(String publisher, Section section) {
        encoding = section.get(ENCODING);
        skipped = section.get(SKIP_OPERATIONS);
        namesPublisher = section.get(LAYOUT) == LayoutName.DEBEZIUM;
        layout = layout(publisher, section, encoding);
        framing = framing(section, encoding);
    }

    /** Validates the whole section, and touches no network. */
    public static FormatConfig from(String publisherName, Section section) {
        section.refuseUnknownKeys(SETTINGS, PowerExchangeSettings::namesOneTable);
        return new FormatConfig(publisherName, section);
    }

    /** Whether the messages are binary Avro, and not JSON. */
    public boolean isBinary() {
        return encoding == Encoding.AVRO;
    }

    /** Whether each message says which publisher wrote it. */
    public boolean namesPublisher() {
        return namesPublisher;
    }

    public Format open(SchemaStore store) {
        return new MessageFormat(layout, skipped, encoding, framing.apply(store));
    }

    private static LayoutMaker layout(String publisher, Section section, Encoding encoding) {
        LayoutName name = section.get(LAYOUT);
        if (name != LayoutName.DEBEZIUM && name != LayoutName.UNWRAPPED) {
            Needs.refuse(section, DebeziumSettings.ALL, "layout=debezium or layout=unwrapped");
            return PowerExchangeSettings.read(publisher, section, Arrangement.valueOf(name.name()));
        }
        String needed = "layout=flat, nested or generic";
        Needs.refuse(section, PowerExchangeSettings.ALL, needed);
        PowerExchangeSettings.keysByTable(section).values().forEach(entry -> Needs.refuse(section, entry, needed));
        return DebeziumSettings.read(publisher, section, name == LayoutName.UNWRAPPED, encoding);
    }

    private static Function<SchemaStore, Framing> framing(Section section, Encoding encoding) {
        if (encoding != Encoding.AVRO) {
            Needs.refuse(
                    section,
                    Stream.concat(Stream.of(FRAMING), RegistryConfig.ALL.stream())
                            .toList(),
                    "encoding=avro");
            return store -> new JsonFraming(encoding == Encoding.CONNECT_JSON);
        }
        Optional<RegistryConfig> registry = RegistryConfig.read(section);
        if (registry.isEmpty()) {
            boolean singleObject = section.get(FRAMING) == AvroFraming.SINGLE_OBJECT;
            return store -> new StoredFraming(store, singleObject);
        }
        if (section.find(FRAMING).isPresent()) {
            throw section.error(
                    FRAMING, "with a registry, the framing is Confluent's.", "Remove this key, or registry=.");
        }
        return store -> new RegistryFraming(registry.get());
    }

    /** Takes Debezium's letters as well as words. */
    private static Set<Operation> operations(String list) {
        Set<Operation> operations = EnumSet.noneOf(Operation.class);
        for (String word : Setting.splitList(list.toLowerCase(Locale.ROOT))) {
            switch (word) {
                case "insert", "c" -> operations.add(Operation.INSERT);
                case "update", "u" -> operations.add(Operation.UPDATE);
                case "delete", "d" -> operations.add(Operation.DELETE);
                case "truncate", "t" -> operations.add(Operation.TRUNCATE);
                case "none" -> {}
                default ->
                    throw new IllegalArgumentException("Write none, or any of insert, update, delete and truncate.");
            }
        }
        return operations;
    }
}
