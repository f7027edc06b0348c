package dev.tailrace.publisher.source.hosted;

import dev.tailrace.control.text.Glob;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.TableName;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Says which tables are meant, in regular expressions with no comma. A connector matches those in any letter case. */
public final class TablePatterns {
    private TablePatterns() {}

    /** For its list of tables. An inclusion in the wrong case is let through, so that the publisher can report it. */
    static String regex(Scope scope, KnownConnector kind) {
        // Informix puts the database before the schema.
        String start = kind == KnownConnector.INFORMIX ? "[^.]+\\." : "";
        String included = scope.include().stream().map(TablePatterns::regex).collect(Collectors.joining("|"));
        return "^" + start + "(?!" + exactly(scope.exclude()) + ")(?:" + included + ")$";
    }

    /** Narrows a pattern for names of two parts. */
    public static String without(List<TableName> tables, String regex) {
        return "(?!"
                + exactly(
                        tables.stream().map(table -> new Glob(table.toString())).toList()) + ")" + regex;
    }

    /** For its list of tables to load: those that an earlier scope left out. */
    public static String outside(List<Glob> include, List<Glob> exclude, KnownConnector kind) {
        // In this list most connectors put the database before the schema.
        String start =
                (kind == KnownConnector.POSTGRES || kind == KnownConnector.MONGODB) ? "" : "(?:[^.]+\\.(?=[^.]+\\.))?+";
        // Each name is tried in quotes too, and would then be unlike every earlier one.
        return "^(?!\")" + start + "(?!(?!" + exactly(exclude) + ")" + exactly(include) + ").*$";
    }

    /** With no pattern it matches only the empty name. */
    private static String exactly(List<Glob> globs) {
        return globs.stream()
                .map(glob -> (glob.pattern().startsWith(Glob.ANY_CASE) ? "(?i:" : "(?-i:") + regex(glob) + ")")
                .collect(Collectors.joining("|", "(?:", ")$"));
    }

    private static String regex(Glob glob) {
        var regex = new StringBuilder();
        for (char c : glob.pattern().replace(Glob.ANY_CASE, "").toCharArray()) {
            if (c == '*') regex.append(".*");
            else if (c > 127 || c == '_' || Character.isLetterOrDigit(c)) regex.append(c);
            else regex.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
        }
        return regex.toString();
    }
}
