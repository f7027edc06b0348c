package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.Jdbc;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** A connection with pinned settings, whose failures are faults. */
final class Database extends Jdbc {
    private static final String SETTINGS = """
            SET SESSION time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', sql_big_selects = 1,
            sql_select_limit = 18446744073709551615, lock_wait_timeout = 2, wait_timeout = 2147483,
            net_write_timeout = 3600, autocommit = 1, completion_type = 'NO_CHAIN'""";
    private static final Set<Integer> TABLE_WAS_LOCKED = Set.of(1205, 1213, 1684);
    private static final int OLDEST_MARIADB = 1011;
    private static final int OLDEST_MYSQL = 804;

    private final Login login;
    private final org.mariadb.jdbc.Connection connection;
    private final Socket socket;
    private final boolean mariaDb;
    private final String server;
    private final AtomicInteger uses = new AtomicInteger();

    Database(Login login) {
        this.login = login;
        try {
            connection = login.open();
            socket = Sockets.takeLatest();
        } catch (SQLException e) {
            throw login.explain(e);
        } catch (SocketException e) {
            throw Fault.halt("[source] url: " + e.getMessage() + ".", "Write jdbc:mysql://HOST:PORT/DATABASE.");
        }
        var version = connection.getContext().getVersion();
        mariaDb = version.isMariaDBServer();
        try {
            if (version.getMajorVersion() * 100 + version.getMinorVersion()
                    < (mariaDb ? OLDEST_MARIADB : OLDEST_MYSQL)) {
                throw Fault.halt(
                        this + " is version " + version.getVersion() + ".", "Use MySQL 8.4, MariaDB 10.11 or later.");
            }
            execute(SETTINGS + (mariaDb ? ", max_statement_time = 0" : ", max_execution_time = 0"));
            server = value(mariaDb ? "SELECT CONCAT('server_id ', @@global.server_id)" : "SELECT @@server_uuid");
        } catch (Fault e) {
            close();
            throw e;
        }
    }

    static String identifier(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    static String identifier(TableName name) {
        return identifier(name.schema()) + "." + identifier(name.table());
    }

    Login login() {
        return login;
    }

    boolean isMariaDb() {
        return mariaDb;
    }

    String product() {
        return mariaDb ? "MariaDB" : "MySQL";
    }

    /** Tells this server from its replicas, whose binlogs have other files and offsets. */
    String server() {
        return server;
    }

    /** The user, as a {@code GRANT} names it. */
    String account() {
        String account = value("SELECT CURRENT_USER()");
        int at = account.lastIndexOf('@');
        return identifier(account.substring(0, at)) + "@" + identifier(account.substring(at + 1));
    }

    /** Of those that the server has. */
    Map<String, String> variables(String... names) {
        String sql = "SHOW GLOBAL VARIABLES WHERE variable_name IN ('" + String.join("', '", names) + "')";
        return query(sql, row -> Map.entry(row.getString(1), row.getString(2))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** For {@code information_schema}, where MariaDB leaves out a table that stays locked, and only warns of it. */
    <T> List<T> queryCatalog(String sql, RowMapper<T> mapper, Object... parameters) {
        List<T> rows = query(sql, mapper, parameters);
        for (SQLWarning warning = attempt(connection::getWarnings);
                warning != null;
                warning = warning.getNextWarning()) {
            if (TABLE_WAS_LOCKED.contains(warning.getErrorCode())) throw explain(warning);
        }
        return rows;
    }

    /** Sends a command past the driver's result sets. Its reply must be read to the end, or the connection closed. */
    Reply send(byte[] command) {
        uses.incrementAndGet();
        return attempt(() -> new Reply(connection, command, login, uses::decrementAndGet));
    }

    @Override
    public <T> T attempt(Call<T> call) {
        uses.incrementAndGet();
        try {
            return super.attempt(call);
        } finally {
            uses.decrementAndGet();
        }
    }

    @Override
    protected Connection connection() {
        return connection;
    }

    @Override
    protected Fault explain(SQLException failure) {
        return login.explain(failure);
    }

    /** Takes leave of the server if the connection is idle, and otherwise drops the socket. */
    @Override
    public void close() {
        try (socket) {
            if (uses.get() == 0) connection.close();
        } catch (IOException | SQLException e) {
            LoggerFactory.getLogger(Database.class).debug("The connection was broken already.", e);
        }
    }

    @Override
    public String toString() {
        return product() + " at " + login.address();
    }
}
