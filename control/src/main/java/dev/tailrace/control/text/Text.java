package dev.tailrace.control.text;

import java.time.Duration;
import java.util.Collection;
import java.util.Locale;

/** Helpers for messages that people read. */
public final class Text {
    private Text() {}

    /** Escapes whatever could break a line or steer a terminal, so that foreign text stays text. */
    public static String printable(String text) {
        var out = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> {
                    // By UTF-16 unit, which keeps the escapes valid inside JSON too.
                    for (char unit : Character.toChars(c)) {
                        out.append(c == '\n' ? "\\n" : "\\u%04x".formatted((int) unit));
                    }
                }
                default -> out.appendCodePoint(c);
            }
        });
        return out.toString();
    }

    /** Returns " Did you mean x?" for the nearest candidate, or nothing if none is near. */
    public static String didYouMean(String typed, Collection<String> candidates) {
        String best = null;
        int bestDistance = Math.max(2, typed.length() / 3) + 1;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - typed.length()) >= bestDistance) continue;
            int distance = editDistance(typed.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance < bestDistance) {
                best = candidate;
                bestDistance = distance;
            }
        }
        return best == null ? "" : " Did you mean " + best + "?";
    }

    /** A count such as {@code 1 table} or {@code 2 tables}, for a noun whose plural adds an s. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** A size such as {@code 1.5 GB}, in powers of 1024 as config files count them. */
    public static String size(long bytes) {
        if (bytes < 1024) return bytes + " B";
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, power), " kMGTPE".charAt(power));
    }

    /** A time such as {@code 250 ms}, {@code 42 s} or {@code 3 h 5 min}. */
    public static String time(Duration time) {
        if (time.toMillis() < 1000) return time.toMillis() + " ms";
        if (time.toSeconds() < 120) return time.toSeconds() + " s";
        if (time.toMinutes() < 120) return time.toMinutes() + " min";
        if (time.toHours() < 48) return time.toHours() + " h " + time.toMinutesPart() + " min";
        return time.toDays() + " d " + time.toHoursPart() + " h";
    }

    private static int editDistance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) row[j] = j;
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
