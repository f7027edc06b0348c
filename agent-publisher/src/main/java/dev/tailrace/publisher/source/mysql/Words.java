package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, names and signs of a statement, without its comments. A text in quotes is one word. */
final class Words {
    /** The marks around a versioned comment are skipped, but not what it holds, which the server runs. */
    private static final Pattern TOKEN = Pattern.compile(
            "(\\s++|/\\*M?!\\d*+|\\*/|/\\*.*?\\*/|(?:#|--(?=\\s))[^\\n]*+)"
                    + "|`(?:[^`]++|``)*+`|\"(?:[^\"]++|\"\")*+\"|'(?:[^'\\\\]++|\\\\.)*+'|[\\w$\\x{80}-\\x{10FFFF}]++|.",
            Pattern.DOTALL);

    private final Matcher tokens;
    private final String database;
    private String next = "";

    /** @param database of a table that is named without one */
    Words(String sql, String database) {
        this.database = database;
        tokens = TOKEN.matcher(sql);
        take();
    }

    boolean atEnd() {
        return next.isEmpty();
    }

    /** The next word as it is written; empty at the end. */
    String take() {
        String taken = next;
        next = "";
        while (next.isEmpty() && tokens.find()) {
            if (tokens.start(1) < 0) next = tokens.group();
        }
        return taken;
    }

    String keyword() {
        return take().toUpperCase(Locale.ROOT);
    }

    /** Takes the next word if it is one of these. */
    boolean accept(String... words) {
        boolean found = Arrays.stream(words).anyMatch(next::equalsIgnoreCase);
        if (found) take();
        return found;
    }

    /** Says whether there were any. */
    boolean skipAll(String... words) {
        boolean any = false;
        while (accept(words)) any = true;
        return any;
    }

    /** Takes all up to and with the first of these words, and says whether there was one. */
    boolean seek(String... words) {
        while (!atEnd()) {
            if (accept(words)) return true;
            take();
        }
        return false;
    }

    String name() {
        String word = take();
        if (word.length() < 2 || !(word.startsWith("`") || word.startsWith("\""))) return word;
        String quote = word.substring(0, 1);
        return word.substring(1, word.length() - 1).replace(quote + quote, quote);
    }

    TableName table() {
        String first = name();
        return accept(".") ? new TableName(first, name()) : new TableName(database, first);
    }

    /** Takes all that is left, and returns in lower case whatever in it may be a name. */
    Set<String> names() {
        var names = new HashSet<String>();
        while (!atEnd()) {
            if (next.startsWith("'") || next.chars().allMatch(Character::isDigit)) take();
            else names.add(name().toLowerCase(Locale.ROOT));
        }
        return names;
    }

    /** All that is left, in lower case and without spaces. */
    String rest() {
        var rest = new StringBuilder();
        while (!atEnd()) rest.append(take());
        return rest.toString().toLowerCase(Locale.ROOT);
    }
}
