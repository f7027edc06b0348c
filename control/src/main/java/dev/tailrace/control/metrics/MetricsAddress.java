package dev.tailrace.control.metrics;

import dev.tailrace.control.config.Setting;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where metrics are served. It is apart from the server, so that reading a config loads none of that. */
public record MetricsAddress(String host, int port) {
    public static final Setting<MetricsAddress> SETTING =
            Setting.of("metrics", MetricsAddress::parse, "the port, or ADDRESS:PORT, on which metrics are served");

    private static MetricsAddress parse(String text) {
        Matcher parts =
                Pattern.compile("(?:([\\w.-]+|\\[[\\w:.%]+])?:)?(\\d{1,5})").matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException(
                    "Write a port such as 9626 for this host alone, or ADDRESS:PORT such as 0.0.0.0:9626 or [::]:9626.");
        }
        return new MetricsAddress(Objects.requireNonNullElse(parts.group(1), "127.0.0.1"), port);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
