package dev.tailrace.publisher.source.postgres;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * How to reach the server, and what its failures mean.
 *
 * @param address for messages, since the URL may hold a password
 */
record Login(
        String url, String address, String user, @Nullable String password, String applicationName) {
    static final int SILENCE_LIMIT_SECONDS = 30;

    Connection open(boolean replication) throws SQLException {
        var properties = new Properties();
        PGProperty.USER.set(properties, user);
        if (password != null) PGProperty.PASSWORD.set(properties, password);
        PGProperty.APPLICATION_NAME.set(properties, applicationName);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "14");
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        PGProperty.LOGIN_TIMEOUT.set(properties, 15);
        PGProperty.SOCKET_TIMEOUT.set(properties, SILENCE_LIMIT_SECONDS);
        PGProperty.LOG_SERVER_ERROR_DETAIL.set(properties, false);
        if (replication) {
            PGProperty.REPLICATION.set(properties, "database");
            PGProperty.SOCKET_FACTORY.set(properties, GulpingSockets.class.getName());
            PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
        }
        return DriverManager.getConnection(url, properties);
    }

    Fault explain(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        ServerErrorMessage reply = failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        String said = String.valueOf(reply == null ? failure.getMessage() : reply.getMessage());
        String problem = "PostgreSQL at " + address + ": " + said + (said.endsWith(".") ? "" : ".");
        if (state.startsWith("28") || state.equals("08004")) {
            boolean padded = password != null && !password.equals(password.strip());
            return Fault.halt(
                    problem,
                    "Correct user, password and url in [source], or the server's pg_hba.conf."
                            + (padded ? " The password starts or ends with white space, which counts." : ""));
        }
        if (failure.getCause() instanceof SSLHandshakeException tls
                && tls.getCause() instanceof GeneralSecurityException) {
            return Fault.halt(problem, "Name the certificate of the server's authority with sslrootcert= in url.");
        }
        if (said.startsWith("The hostname ")) {
            return Fault.halt(
                    problem, "Write a host in url that the server's certificate names, or have it issued anew.");
        }
        if (said.matches("(?s)(Could not (open|read|decrypt|find)|Loading the) .*(SSL|certificate|key).*")) {
            return Fault.halt(
                    problem, "Correct sslrootcert, sslcert, sslkey and sslpassword in url; see docs/publisher.md.");
        }
        return switch (state) {
            case "3D000" -> Fault.halt(problem, "Correct the database's name in [source] url.");
            case "42501" -> Fault.halt(problem, "Run tailpub check, which prints the SQL that grants what is missing.");
            case "22021", "22P05" ->
                Gap.halt(problem + " A stored text cannot be read as UTF-8, and must be mended first.");
            case "53400" -> Fault.halt(problem, "Raise that limit on the server, or drop a slot that is not in use.");
            default ->
                state.startsWith("08")
                        ? Fault.passing(problem, "Check that the server is up and that [source] url is right.", failure)
                        : Fault.passing(problem, "If this persists, see the server's log.", failure);
        };
    }

    @Override
    public String toString() {
        return user + "@" + address;
    }
}
