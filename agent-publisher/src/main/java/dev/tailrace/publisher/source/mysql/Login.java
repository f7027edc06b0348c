package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** How to reach the server, and what its failures mean. */
final class Login {
    static final int SILENCE_LIMIT_SECONDS = 30;
    static final int BINLOG_UNREADABLE = 1236;
    private static final Set<Integer> REJECTED = Set.of(1045, 1130, 1251, 1698, 1820, 1862, 3118, 3159, 4151);
    private static final Set<Integer> NO_SUCH_DATABASE = Set.of(1044, 1049);
    private static final Set<Integer> DENIED = Set.of(1142, 1143, 1227);
    private static final Pattern NAMES_TLS = Pattern.compile("(?i)[?&](sslMode|useSsl)=");

    private final String url;
    private final String address;
    private final String database;
    private final String user;
    private final @Nullable String password;

    private Login(String url, Configuration parts, String user, @Nullable String password) {
        this.url = url;
        this.user = user;
        this.password = password;
        address = parts.addresses().stream()
                .map(host -> host.host + ":" + host.port)
                .collect(Collectors.joining(","));
        database = Objects.requireNonNullElse(parts.database(), "");
    }

    /** Nothing if the driver cannot read the URL. Its reason is left out, as it quotes the URL, which may hold a password. */
    static Optional<Login> of(String url, String user, @Nullable String password) {
        // In a mode such as sequential: the driver reconnects unseen, and so loses the session's time zone.
        String driverUrl = url.replaceFirst("^jdbc:(mysql|mariadb):([\\w-]+:)?//", "jdbc:mariadb://");
        try {
            return Optional.ofNullable(Configuration.parse(driverUrl))
                    .filter(parts -> !parts.addresses().isEmpty())
                    .map(parts -> new Login(driverUrl, parts, user, password));
        } catch (SQLException e) {
            return Optional.empty();
        }
    }

    String address() {
        return address;
    }

    /** The one that the URL names, or empty. */
    String database() {
        return database;
    }

    /** Unless the URL says otherwise, this uses TLS if the server offers it, as the server's own clients do. */
    org.mariadb.jdbc.Connection open() throws SQLException {
        if (NAMES_TLS.matcher(url).find()) return open(Map.of());
        try {
            return open(Map.of("sslMode", url.contains("serverSslCert=") ? "verify-full" : "trust"));
        } catch (SQLException e) {
            if (url.contains("serverSslCert=")
                    || !String.valueOf(e.getMessage()).contains("ssl not enabled")) throw e;
            return open(Map.of());
        }
    }

    private org.mariadb.jdbc.Connection open(Map<String, String> tls) throws SQLException {
        var properties = new Properties();
        properties.putAll(tls);
        properties.put("user", user);
        if (password != null) properties.put("password", password);
        properties.put("socketFactory", Sockets.class.getName());
        properties.put("connectTimeout", "15000");
        properties.put("socketTimeout", Integer.toString(SILENCE_LIMIT_SECONDS * 1000));
        properties.put("allowLocalInfile", "false");
        properties.put("permitRedirect", "false");
        properties.put("maxAllowedPacket", Integer.toString(Integer.MAX_VALUE));
        properties.put("connectionAttributes", "program_name:tailrace");
        return Driver.connect(Configuration.parse(url, properties));
    }

    Fault explain(SQLException failure) {
        String said = String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
        String problem = "MySQL at " + address + ": " + said + (said.endsWith(".") ? "" : ".");
        int code = failure.getErrorCode();
        if (code == BINLOG_UNREADABLE) return Gap.halt(problem);
        if (REJECTED.contains(code))
            return Fault.halt(problem, "Correct user, password and url in [source], or the account on the server.");
        if (NO_SUCH_DATABASE.contains(code))
            return Fault.halt(problem, "Correct the database's name in [source] url, or grant SELECT on it.");
        if (DENIED.contains(code))
            return Fault.halt(problem, "Run tailpub check, which prints the SQL that grants what is missing.");
        if (said.contains("RSA public key")) {
            return Fault.halt(
                    problem, "Turn TLS on, or name the server's public key with serverRsaPublicKeyFile= in url.");
        }
        if (isUntrusted(failure)) {
            return Fault.halt(
                    problem,
                    "Turn TLS on in the server, and name its authority's certificate with serverSslCert= in url.");
        }
        return String.valueOf(failure.getSQLState()).startsWith("08")
                ? Fault.passing(problem, "Check that the server is up and that [source] url is right.", failure)
                : Fault.passing(problem, "If this persists, see the server's log.", failure);
    }

    private static boolean isUntrusted(Throwable failure) {
        return failure instanceof GeneralSecurityException
                || Stream.of("ssl not enabled", "SSL hostname verification", "Self signed certificate")
                        .anyMatch(String.valueOf(failure.getMessage())::contains)
                || (failure.getCause() != null && isUntrusted(failure.getCause()));
    }
}
