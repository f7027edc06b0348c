package dev.tailrace.publisher.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.mysql.types.CharacterSet;
import dev.tailrace.publisher.source.mysql.types.Compression;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * What a statement in the binlog means for the rows of tables. No definition is read from it, and its text is not
 * kept, as it may hold a password.
 *
 * @param subject the name of a savepoint, the id of an XA transaction, or a database that is dropped
 * @param names of a write: its default database and every word that may be a name, in lower case
 */
record LoggedSql(Meaning meaning, List<TableName> tables, String subject, Set<String> names) {
    enum Meaning {
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO,
        XA_COMMIT,
        XA_ROLLBACK,
        TRUNCATE,
        /** Writes rows that the binlog does not hold, to any table if it names none. */
        WRITE,
        /** Gives the tables other rows, by dropping or moving whole tables or partitions. */
        REPLACE,
        DROP_DATABASE,
        /** Drops a trigger, a view or a function. */
        DROP_CODE,
        OTHER
    }

    /** The sizes of the session's settings that are logged before its character set, by their codes. */
    private static final Map<Integer, Integer> SETTING_BYTES = Map.of(0, 4, 1, 8, 3, 4);

    private static final int CATALOG = 6;
    private static final int CHARSETS = 4;
    private static final int LOAD_FIELDS_BYTES = 13;
    private static final byte[] BEGIN = "BEGIN".getBytes(UTF_8);

    private LoggedSql(Meaning meaning, List<TableName> tables, String subject) {
        this(meaning, tables, subject, Set.of());
    }

    static long thread(Event query) {
        return query.body().number(Integer.BYTES);
    }

    /** @param charsets by the id of a collation */
    static LoggedSql of(Event query, IntFunction<CharacterSet> charsets) {
        Cursor body = query.body();
        body.skip(2 * Integer.BYTES); // Its connection and how long it took.
        int databaseBytes = body.int8();
        body.skip(Short.BYTES);
        int settingsBytes = (int) body.number(Short.BYTES);
        if (query.type() == Event.LOAD_QUERY) body.skip(LOAD_FIELDS_BYTES);
        Cursor settings = body.slice(settingsBytes);
        String database = body.text(databaseBytes);
        body.skip(1);
        byte[] sql = body.take(body.left());
        if (Arrays.equals(sql, BEGIN)) return plain(Meaning.BEGIN);
        if (query.type() == Event.COMPRESSED_QUERY) sql = Compression.inflate(sql, 0, sql.length);
        return parse(clientCharset(settings, charsets).decode(sql, 0, sql.length), database);
    }

    static LoggedSql parse(String sql, String database) {
        LoggedSql parsed = parse(new Words(sql, database));
        if (parsed.meaning != Meaning.WRITE) return parsed;
        Set<String> names = new Words(sql, database).names();
        names.add(database.toLowerCase(Locale.ROOT));
        return new LoggedSql(Meaning.WRITE, parsed.tables, "", names);
    }

    private static LoggedSql parse(Words words) {
        if (words.accept("SET") && !(words.accept("STATEMENT") && words.seek("FOR"))) return plain(Meaning.OTHER);
        return switch (words.keyword()) {
            case "BEGIN" -> plain(Meaning.BEGIN);
            case "COMMIT" -> plain(Meaning.COMMIT);
            case "ROLLBACK" -> words.accept("TO") ? savepoint(Meaning.ROLLBACK_TO, words) : plain(Meaning.ROLLBACK);
            case "SAVEPOINT" -> savepoint(Meaning.SAVEPOINT, words);
            case "XA" -> xa(words);
            case "TRUNCATE" -> tableAfter(Meaning.TRUNCATE, words, "TABLE");
            case "INSERT", "REPLACE" ->
                tableAfter(Meaning.WRITE, words, "LOW_PRIORITY", "DELAYED", "HIGH_PRIORITY", "IGNORE", "INTO");
            case "LOAD" -> words.seek("INTO") ? tableAfter(Meaning.WRITE, words, "TABLE") : plain(Meaning.WRITE);
            case "UPDATE", "DELETE" -> joined(words);
            case "SELECT", "DO", "WITH", "CALL", "(" -> plain(Meaning.WRITE);
            case "CREATE" -> create(words);
            case "DROP" -> drop(words);
            case "ALTER" -> alter(words);
            case "RENAME" -> words.accept("TABLE", "TABLES") ? rename(words) : plain(Meaning.OTHER);
            default -> plain(Meaning.OTHER);
        };
    }

    /** In row format a {@code SELECT} is left out. MySQL then ends the definition with {@code START TRANSACTION}. */
    private static LoggedSql create(Words words) {
        boolean replaces = words.skipAll("OR", "REPLACE");
        if (replaces && words.accept("DATABASE", "SCHEMA"))
            return new LoggedSql(Meaning.DROP_DATABASE, List.of(), words.name());
        boolean temporary = words.accept("TEMPORARY");
        if (!words.accept("TABLE")) return plain(Meaning.OTHER);
        words.skipAll("IF", "NOT", "EXISTS");
        List<TableName> made = List.of(words.table());
        boolean begins = false;
        while (!words.atEnd()) {
            if (words.accept("SELECT")) return new LoggedSql(Meaning.WRITE, made, "");
            if (words.accept("START")) begins = words.accept("TRANSACTION");
            else words.take();
        }
        if (replaces && !temporary) return new LoggedSql(Meaning.REPLACE, made, "");
        return plain(begins ? Meaning.BEGIN : Meaning.OTHER);
    }

    private static LoggedSql drop(Words words) {
        Meaning meaning = switch (words.keyword()) {
            case "TABLE", "TABLES" -> Meaning.REPLACE;
            case "DATABASE", "SCHEMA" -> Meaning.DROP_DATABASE;
            case "TRIGGER", "VIEW", "FUNCTION", "PACKAGE" -> Meaning.DROP_CODE;
            default -> Meaning.OTHER;
        };
        if (meaning == Meaning.OTHER) return plain(meaning);
        words.skipAll("IF", "EXISTS");
        if (meaning == Meaning.DROP_DATABASE) return new LoggedSql(meaning, List.of(), words.name());
        var tables = new ArrayList<>(List.of(words.table()));
        while (words.accept(",")) tables.add(words.table());
        return new LoggedSql(meaning, tables, "");
    }

    private static LoggedSql alter(Words words) {
        words.accept("ONLINE");
        boolean movesRows = words.accept("IGNORE");
        if (!words.accept("TABLE")) return plain(Meaning.OTHER);
        words.skipAll("IF", "EXISTS");
        var tables = new ArrayList<>(List.of(words.table()));
        while (!words.atEnd()) {
            if (words.accept("TRUNCATE", "DROP", "EXCHANGE", "CONVERT", "IMPORT")) {
                movesRows |= words.accept("PARTITION", "TABLESPACE")
                        || (words.accept("SYSTEM") && words.accept("VERSIONING"));
            } else if (words.accept("TABLE") || (words.accept("RENAME") && !words.accept("COLUMN", "INDEX", "KEY"))) {
                words.accept("TO", "AS", "=");
                tables.add(words.table());
                movesRows = true;
            } else {
                words.take();
            }
        }
        return movesRows ? new LoggedSql(Meaning.REPLACE, tables, "") : plain(Meaning.OTHER);
    }

    private static LoggedSql rename(Words words) {
        words.skipAll("IF", "EXISTS");
        var tables = new ArrayList<TableName>();
        do {
            tables.add(words.table());
            words.seek("TO");
            tables.add(words.table());
        } while (words.accept(","));
        return new LoggedSql(Meaning.REPLACE, isOnlineAlter(tables) ? tables.subList(1, 3) : tables, "");
    }

    /** Whether it is the last step of gh-ost, pt-online-schema-change or Spirit, whose copy has the table's own rows. */
    private static boolean isOnlineAlter(List<TableName> fromsAndTos) {
        if (fromsAndTos.size() != 4 || !fromsAndTos.get(0).equals(fromsAndTos.get(3))) return false;
        String stem = "_+" + Pattern.quote(fromsAndTos.get(0).table());
        return fromsAndTos.get(1).table().matches(stem + "(_\\d+)?_(old|del)(_\\d+)*")
                && fromsAndTos.get(2).table().matches(stem + "_(new|gho)");
    }

    /** Takes each table that an update or delete joins for one that it may write. */
    private static LoggedSql joined(Words words) {
        var tables = new ArrayList<TableName>();
        words.skipAll("LOW_PRIORITY", "QUICK", "IGNORE", "HISTORY", "FROM", "(");
        tables.add(words.table());
        while (!words.atEnd() && !words.accept("SET", "WHERE", "ORDER")) {
            if (words.skipAll(",", "FROM", "USING", "JOIN", "STRAIGHT_JOIN", "(")) tables.add(words.table());
            else words.take();
        }
        return new LoggedSql(Meaning.WRITE, tables, "");
    }

    private static LoggedSql xa(Words words) {
        return switch (words.keyword()) {
            case "START", "BEGIN" -> plain(Meaning.BEGIN);
            case "COMMIT" -> new LoggedSql(Meaning.XA_COMMIT, List.of(), words.rest());
            case "ROLLBACK" -> new LoggedSql(Meaning.XA_ROLLBACK, List.of(), words.rest());
            default -> plain(Meaning.OTHER);
        };
    }

    /** The server matches these names without regard to case or accents. */
    private static LoggedSql savepoint(Meaning meaning, Words words) {
        String name = Normalizer.normalize(words.name(), Normalizer.Form.NFD);
        return new LoggedSql(meaning, List.of(), name.replaceAll("\\p{M}", "").toLowerCase(Locale.ROOT));
    }

    private static LoggedSql tableAfter(Meaning meaning, Words words, String... fillers) {
        words.skipAll(fillers);
        return new LoggedSql(meaning, List.of(words.table()), "");
    }

    private static LoggedSql plain(Meaning meaning) {
        return new LoggedSql(meaning, List.of(), "");
    }

    private static CharacterSet clientCharset(Cursor settings, IntFunction<CharacterSet> charsets) {
        while (settings.left() > 0) {
            int code = settings.int8();
            if (code == CHARSETS) return charsets.apply((int) settings.number(Short.BYTES));
            Integer size = code == CATALOG ? Integer.valueOf(settings.int8()) : SETTING_BYTES.get(code);
            if (size == null) break;
            settings.skip(size);
        }
        return CharacterSet.BINARY;
    }
}
