package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.MySqlFlavor;
import dev.tailrace.testbed.MySqlServer;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of {@link PostgresOrders}, in the nearest types that both servers have. */
record MySqlOrders(MySqlFlavor flavor) implements Workload {
    private static final int TRANSACTION_ROWS = 1000;
    private static final String INSERT = """
            INSERT INTO orders
            SELECT g, g % 100000, ELT(1 + g % 4, 'new', 'paid', 'shipped', 'returned'), g % 1000000 / 100,
                   g % 20, g % 2 = 0, INSERT(INSERT(INSERT(INSERT(HEX(RANDOM_BYTES(16)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'),
                   CONCAT('Leave at the door, order ', LOWER(HEX(RANDOM_BYTES(16)))),
                   TIMESTAMP '2026-01-01 00:00:00' + INTERVAL g * 1000123 MICROSECOND, DATE '2026-01-01' + INTERVAL g % 365 DAY
            FROM
            """;

    @Override
    public List<String> tables() {
        return List.of("orders");
    }

    @Override
    public Database create(Servers servers, int changes) {
        Database database = servers.mySql(flavor).createDatabase();
        database.execute("""
                CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int, status text, amount numeric(12,2),
                    qty smallint, paid boolean, ref char(36), note varchar(200), created timestamp(6) NULL, ship date)
                """);
        return database;
    }

    @Override
    public void load(Database database, int rows) {
        database.execute(IntStream.iterate(0, done -> done < rows, done -> done + TRANSACTION_ROWS)
                .mapToObj(done -> INSERT + "(SELECT " + done + " + n AS g FROM "
                        + MySqlServer.numbers(Math.min(TRANSACTION_ROWS, rows - done)) + ") ids ORDER BY g")
                .toArray(String[]::new));
    }
}
