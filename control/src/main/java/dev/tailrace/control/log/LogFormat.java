package dev.tailrace.control.log;

import dev.tailrace.control.config.Setting;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.control.text.Text;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How an event becomes a line. Either way, no text in it can break the line. */
public enum LogFormat {
    TEXT,
    JSON;

    public static final Setting<LogFormat> SETTING =
            Setting.choice("log_format", LogFormat.class, "how the log's lines are written");

    /** A line of a JSON log. */
    public record Entry(
            int version,
            String time,
            String level,
            String message,
            @Nullable String exception) {}

    String line(Instant time, String level, String message, @Nullable String exception) {
        String line = switch (this) {
            case TEXT -> time + " " + level + " " + message + (exception == null ? "" : " " + exception);
            case JSON ->
                new String(
                        Wire.write(new Entry(1, time.toString(), level, message, exception)), StandardCharsets.UTF_8);
        };
        return Text.printable(line) + "\n";
    }
}
