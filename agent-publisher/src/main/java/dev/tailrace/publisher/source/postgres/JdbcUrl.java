package dev.tailrace.publisher.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/**
 * The URL in {@code [source]}, checked. No message quotes it, as it may hold a password.
 *
 * @param text with the paths of certificates made absolute
 */
record JdbcUrl(String text, String address) {
    private static final Pattern FILE_PARAMETER = Pattern.compile("(?<=[?&])(sslrootcert|sslcert|sslkey)=([^&]+)");
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("[^?]*@.*");

    /** The driver prefers the URL's to ours. By its name a stale reader is found, and a synchronous standby ruled out. */
    private static final List<PGProperty> OWN_PARAMETERS =
            List.of(PGProperty.APPLICATION_NAME, PGProperty.REPLICATION, PGProperty.PREFER_QUERY_MODE);

    static JdbcUrl read(Section section, Setting<String> setting) {
        String url = section.get(setting);
        boolean plausible = url.startsWith("jdbc:postgresql:")
                && !LOGIN_BEFORE_HOST.matcher(url).matches();
        Properties parts = plausible ? Driver.parseURL(url, null) : null;
        if (parts == null) {
            throw section.error(
                    setting,
                    "this is no PostgreSQL JDBC URL.",
                    "Write jdbc:postgresql://HOST:PORT/DATABASE; user= and password= are keys of their own.");
        }
        for (PGProperty own : OWN_PARAMETERS) {
            if (!own.isPresent(parts)) continue;
            throw section.error(setting, "Tailrace sets " + own.getName() + " itself.", "Remove it from the URL.");
        }
        String absolute = FILE_PARAMETER.matcher(url).replaceAll(parameter -> {
            Path file = section.resolve(Path.of(URLDecoder.decode(parameter.group(2), UTF_8)));
            // The driver would go on without a client certificate that it cannot find.
            if (!Files.isReadable(file)) {
                throw section.error(
                        setting,
                        parameter.group(1) + " names " + file + ", which is missing or may not be read.",
                        "Correct the path, which starts at this file's folder, or the file's mode.");
            }
            return parameter.group(1) + "=" + URLEncoder.encode(file.toString(), UTF_8);
        });
        return new JdbcUrl(absolute, parts.getProperty("PGHOST") + ":" + parts.getProperty("PGPORT"));
    }

    @Override
    public String toString() {
        return address;
    }
}
