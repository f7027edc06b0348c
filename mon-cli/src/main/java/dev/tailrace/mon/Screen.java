package dev.tailrace.mon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Health;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.control.text.Terminal;
import dev.tailrace.control.text.Text;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Standard output. Whatever came from a daemon or an agent is escaped here, so that it cannot steer a terminal. */
final class Screen {
    private static final String CSI = "\u001b[";

    private final PrintStream out =
            new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8);
    private final boolean terminal = Terminal.isPresent() && !"dumb".equals(System.getenv("TERM"));
    private final boolean colour = terminal && System.getenv("NO_COLOR") == null;
    private @Nullable Object watched;

    /** A piece of a line, in the colour of a health if it has one. */
    record Cell(String text, @Nullable Health tint, boolean alignRight) {
        Cell {
            text = Text.printable(text);
        }

        static Cell of(String text) {
            return new Cell(text, null, false);
        }

        static Cell of(Health health) {
            return new Cell(health.name(), health, false);
        }

        static Cell right(String text) {
            return new Cell(text, null, true);
        }

        /** Wide scripts and pictures take two columns, and combining marks none. */
        int width() {
            int width = 0;
            for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
                int c = text.codePointAt(at);
                boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
                if (Character.getType(c) != Character.NON_SPACING_MARK) width += wide ? 2 : 1;
            }
            return width;
        }
    }

    /** Tabs stay, since logs are full of them and they do no harm. */
    void line(String text) {
        String[] parts = text.split("\t", -1);
        for (int i = 0; i < parts.length; i++) parts[i] = Text.printable(parts[i]);
        out.println(String.join("\t", parts));
    }

    void line(Health health, String rest) {
        out.println(painted(Cell.of(health)) + Text.printable(rest));
    }

    /** For text that is this program's own. */
    void verbatim(String text) {
        out.print(text);
    }

    void json(Object value) {
        out.println(Text.printable(new String(Wire.write(value), UTF_8)));
    }

    /** Rows of equally many cells, in aligned columns. */
    void table(List<List<Cell>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<Cell> row : rows) {
            for (int i = 0; i < widths.length; i++)
                widths[i] = Math.max(widths[i], row.get(i).width());
        }
        for (List<Cell> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                Cell cell = row.get(i);
                String padding = " ".repeat(widths[i] - cell.width());
                if (cell.alignRight()) line.append(padding).append(painted(cell));
                else line.append(painted(cell)).append(padding);
                line.append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }

    void jsonIfChanged(Object value) {
        if (!value.equals(watched)) json(value);
        watched = value;
    }

    /** On a terminal, the table takes the place of the one before. */
    void tableIfChanged(List<List<Cell>> rows) {
        if (rows.equals(watched)) return;
        if (terminal) out.print(CSI + "H" + CSI + "2J");
        else if (watched != null) out.println();
        watched = rows;
        table(rows);
    }

    /** A JSON object whose fields keep their order. */
    static Map<String, Object> fields(Object... namesAndValues) {
        var fields = new LinkedHashMap<String, Object>();
        for (int i = 0; i < namesAndValues.length; i += 2)
            fields.put((String) namesAndValues[i], namesAndValues[i + 1]);
        return fields;
    }

    /** Returns false once nobody reads any more, as after {@code | head}. */
    boolean flush() {
        return !out.checkError();
    }

    private String painted(Cell cell) {
        if (!colour || cell.tint() == null) return cell.text();
        int code = switch (cell.tint()) {
            case GREEN -> 32;
            case YELLOW -> 33;
            case RED -> 31;
        };
        return CSI + code + "m" + cell.text() + CSI + "0m";
    }
}
