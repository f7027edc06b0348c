package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The workloads on PostgreSQL. In each statement, {@code g} numbers the changes from 1. */
enum PostgresShape implements Workload {
    /** Inserts of ten columns of the common types. */
    ORDERS(1, 1000),
    PARTITIONS(1, 1000),
    TLS(1, 1000),
    TABLES(2, 10),
    FULL_UPDATES(2, 1000),
    /** The table and the update of pgbench's accounts. */
    ONE_ROW(2, 1),
    WIDE(10, 100),
    JSON(50, 20);

    private static final int MANY_TABLES = 1000;
    private static final int WIDE_COLUMNS = 200;
    private static final int ACCOUNTS = 100_000;
    private static final String ORDER_COLUMNS = """
            id bigint PRIMARY KEY, customer_id int, status text, amount numeric(12,2), qty smallint, paid boolean,
            ref uuid, note varchar(200), created timestamptz, ship date""";
    private static final String ORDER_VALUES = """
            g, g % 100000, (ARRAY['new', 'paid', 'shipped', 'returned'])[1 + g % 4], g % 1000000 / 100.0,
            g % 20, g % 2 = 0, md5(g::text)::uuid, 'Leave at the door, order ' || md5((-g)::text),
            timestamptz '2026-01-01 00:00:00+00' + g * interval '1.000123 s', date '2026-01-01' + g % 365""";
    private static final List<String> WIDE_TYPES = List.of("int", "text", "numeric(12,2)", "timestamp", "float8");
    private static final List<String> WIDE_VALUES = List.of(
            "g + %d",
            "'v' || g * %d", "(g + %d) / 100.0", "timestamp '2026-01-01' + (g + %d) * interval '1 s'", "g / %d.7");

    /** About 20 kB. */
    private static final String DOCUMENT = """
            (SELECT jsonb_agg(jsonb_build_object('line', n, 'sku', md5((g * 1000 + n)::text), 'note', 'a "fine" item'))
             FROM generate_series(1, 235) n)""";

    private final int weight;
    private final int transactionRows;

    PostgresShape(int weight, int transactionRows) {
        this.weight = weight;
        this.transactionRows = transactionRows;
    }

    @Override
    public int changes(int rows) {
        return Math.max(1, rows / weight);
    }

    @Override
    public int partitions() {
        return this == PARTITIONS ? 24 : 1;
    }

    @Override
    public boolean tls() {
        return this == TLS;
    }

    @Override
    public List<String> tables() {
        return this == TABLES
                ? IntStream.range(0, MANY_TABLES).mapToObj(i -> "orders" + i).toList()
                : List.of("orders");
    }

    @Override
    public Database create(Servers servers, int changes) {
        Database database = servers.postgres(tls()).createDatabase();
        database.execute(tables().stream()
                .map(table -> "CREATE TABLE " + table + " (" + columns() + ")")
                .toArray(String[]::new));
        if (this == ONE_ROW) database.execute(insert("orders", "g, 1, 0, ''", 1, ACCOUNTS));
        if (this == FULL_UPDATES)
            database.execute("ALTER TABLE orders REPLICA IDENTITY FULL", insert("orders", ORDER_VALUES, 1, changes));
        return database;
    }

    @Override
    public void load(Database database, int changes) {
        if (this == ONE_ROW) {
            database.execute("SET synchronous_commit = off", """
                    DO $$ BEGIN FOR g IN 1..%d LOOP
                        UPDATE orders SET abalance = abalance + g %% 5000 WHERE aid = 1 + g::bigint * 7919 %% %d;
                        COMMIT;
                    END LOOP; END $$""".formatted(changes, ACCOUNTS));
        } else {
            database.execute(IntStream.iterate(0, done -> done < changes, done -> done + transactionRows)
                    .mapToObj(done -> transaction(done + 1, Math.min(changes, done + transactionRows)))
                    .toArray(String[]::new));
        }
        // Otherwise the first reader would pay for setting the rows' hint bits.
        database.execute("VACUUM ANALYZE", "CHECKPOINT");
    }

    private String columns() {
        return switch (this) {
            case ONE_ROW -> "aid int PRIMARY KEY, bid int, abalance int, filler char(84)";
            case WIDE -> "id bigint PRIMARY KEY, " + wide(i -> "c" + i + " " + WIDE_TYPES.get(i % WIDE_TYPES.size()));
            case JSON -> "id bigint PRIMARY KEY, document jsonb";
            default -> ORDER_COLUMNS;
        };
    }

    private String transaction(int first, int last) {
        return switch (this) {
            case FULL_UPDATES -> "UPDATE orders SET qty = qty + 1 WHERE id BETWEEN " + first + " AND " + last;
            case WIDE ->
                insert(
                        "orders",
                        "g, "
                                + wide(i ->
                                        WIDE_VALUES.get(i % WIDE_VALUES.size()).formatted(i)),
                        first,
                        last);
            case JSON -> insert("orders", "g, " + DOCUMENT, first, last);
            case TABLES -> insert("orders" + first / transactionRows % MANY_TABLES, ORDER_VALUES, first, last);
            default -> insert("orders", ORDER_VALUES, first, last);
        };
    }

    private static String wide(IntFunction<String> column) {
        return IntStream.range(1, WIDE_COLUMNS).mapToObj(column).collect(Collectors.joining(", "));
    }

    static String insertOrders(int first, int last) {
        return insert("orders", ORDER_VALUES, first, last);
    }

    private static String insert(String table, String values, int first, int last) {
        return "INSERT INTO " + table + " SELECT " + values + " FROM generate_series(" + first + ", " + last + ") g";
    }
}
