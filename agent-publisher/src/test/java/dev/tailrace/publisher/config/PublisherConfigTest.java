package dev.tailrace.publisher.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Secret;
import dev.tailrace.publisher.model.CapturedTable;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad config is refused in a line or two that name the file, the key and the repair. */
class PublisherConfigTest {
    private static final String GOOD = """
            name=shop
            [source]
            type=postgres
            url=jdbc:postgresql://127.0.0.1/shop
            user=u
            include=public.*
            [format]
            [target]
            bootstrap.servers=127.0.0.1:9092
            [table public.t]
            """;

    @TempDir
    Path folder;

    /** In each row the second text is put in place of the first, with ~ for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name=shop | | : name is missing | Add name=
            name=shop | name=my shop | :1: name: 'my shop' is not a valid | Use up to 100 letters
            name=shop | name=shop # ours | :1: name: | A comment needs a line of its own
            name=shop | name=a~lag_yellow=soon | :2: lag_yellow: | Write a time such as
            name=shop | name=a~retained_log_red=1TiB | :2: retained_log_red: | Write a size such as
            name=shop | name=a~user=u | :2: user: unknown key | The keys here are name,
            [source] | [sourec] | :2: [sourec]: unknown section | Did you mean source?
            [format] | [Source] | :7: [Source]: this section is already at line 2 | Merge the two
            [table public.t] | [table t] | :10: [table t]: unknown section | [table SCHEMA.TABLE]
            type=postgres | | :2: [source]: type is missing | Add type=
            type=postgres | type=postgresql | :3: [source] type: | Did you mean postgres?
            jdbc:postgresql:// | postgresql://u:SECRET@ | :4: [source] url: this is no | Write jdbc:postgresql://HOST
            //127.0.0.1 | //u:SECRET@127.0.0.1:5432 | :4: [source] url: this is no | password= are keys of their own
            /shop | /shop?password=SECRET%zz | :4: [source] url: this is no | Write jdbc:postgresql://HOST
            /shop | /shop?sslcert=no.pem&password=SECRET | :4: [source] url: sslcert names | starts at this file's folder
            /shop | /shop?ApplicationName=cdc | :4: [source] url: Tailrace sets ApplicationName | Remove it
            user=u | | [source]: user is missing | Add user=
            user=u | user=u~USER=v | :6: [source] USER: this key is already set at line 5 | Keep one
            user=u | user=u~pasword=SECRET | :6: [source] pasword: unknown key | Did you mean password?
            user=u | user=u~password SECRET | :6: this line is neither | Correct it
            user=u | user=u~password_file=no | :6: [source] password_file: | Create it
            user=u | user=u~password=SECRET~password_file=x | :7: [source] password_file: password is set | Keep one
            user=u | user=u~slot=My-Slot | :6: [source] slot: | lower-case letters
            user=u | user=u~snapshot=always | :6: [source] snapshot: | Write one of initial, never
            user=u | user=u~snapshot_readers=0 | :6: [source] snapshot_readers: | from 1 to 16
            user=u | user=u~take_over=maybe | :6: [source] take_over: | Write yes or no
            include=public.* | | [source]: include is missing | such as public.*
            include=public.* | include=, | :6: [source] include: this names no table | *.* for all
            public.* | orders | :6: [source] include: | Write SCHEMA.TABLE
            public.* | *.*~exclude=public.a public.b | :7: [source] exclude: | between commas
            public.* | *.*~exclude="public.a" | :7: [source] exclude: | unquoted
            public.* | *.*~exclude="public".a | :7: [source] exclude: | unquoted
            public.* | *.*~exclude=public.a # why | :7: [source] exclude: | A comment needs a line
            bootstrap.servers=127.0.0.1:9092 | | [target]: bootstrap.servers is missing | HOST:PORT
            :9092 | | :9: [target] bootstrap.servers: | HOST:PORT
            :9092 | :9092~type=s3 | :10: [target] type: | Write one of kafka, file
            :9092 | :9092~delivery=once | :10: [target] delivery: | exactly_once, at_least_once
            :9092 | :9092~topic={db}.{table} | :10: [target] topic: | {name}, {schema} and {table}
            :9092 | :9092~topic=../x | :10: [target] topic: | Use letters
            :9092 | :9092~topic_settings=compact | :10: [target] topic_settings: | Write KEY=VALUE
            :9092 | :9092~acks=1 | :10: [target] acks: Tailrace sets this itself | Remove the line
            :9092 | :9092~linger.sm=1 | :10: [target] linger.sm: unknown key | Did you mean linger.ms?
            :9092 | :9092~linger.ms=long | :10: [target] linger.ms: | Correct the value
            :9092 | :9092~ssl.key.password=SECRET | :10: [target] ssl.key.password: this key has no effect | SSL or SASL_SSL
            :9092 | :9092~sasl.password=SECRET | :10: [target] sasl.password: this key is librdkafka's | sasl.jaas.config
            :9092 | :9092~sasl.jaas.config=M required password=a SECRET; | :10: [target] sasl.jaas.config: this is no | Write MODULE
            :9092 | :9092~type=file | :9: [target] bootstrap.servers: unknown key | directory
            bootstrap.servers=127.0.0.1:9092 | type=file | [target]: directory is missing | Add directory=
            bootstrap.servers=127.0.0.1:9092 | type=file~directory=d~rotate_size=0 | :11: [target] rotate_size: | such as 128MB
            bootstrap.servers=127.0.0.1:9092 | type=file~directory=d~rotate_age=0 | :11: [target] rotate_age: | such as 1m
            bootstrap.servers=127.0.0.1:9092 | type=file~directory=d~stdout=yes | :11: [target] stdout: | Set encoding=json
            [target]~bootstrap.servers=127.0.0.1:9092 | encoding=json~[target]~type=file~directory=d~stdout=yes~rotate_age=1s | :13: [target] rotate_age: this key has no effect | Remove one
            public.t] | public.t]~exclude_column=a | :11: [table public.t] exclude_column: unknown key | Did you mean exclude_columns?
            public.t] | public.t]~key=a,a | :11: [table public.t] key: | Name each column once
            public.t] | public.t]~partition=-1 | :11: [table public.t] partition: | from 0 to
            public.t] | public.t]~partitions=0 | :11: [table public.t] partitions: | from 1 to
            public.t] | public.t]~optional=perhaps | :11: [table public.t] optional: | Write yes or no
            public.t] | public.t]~hash_columns=a | :11: [table public.t] hash_columns: a hash without a secret | Add hash_key_file=
            public.t] | public.t]~hash_key=SECRET | :11: [table public.t] hash_key: nothing is hashed | Add hash_columns=
            """)
    void refuses(String good, String bad, String problem, String repair) {
        Path file = folder.resolve("shop.cfg");
        String text = GOOD.replace(good.replace('~', '\n'), bad == null ? "" : bad.replace('~', '\n'));
        assertThatThrownBy(() -> PublisherConfig.of(ConfigFile.parse(file, text)))
                .isInstanceOfSatisfying(Fault.class, fault -> {
                    assertThat(fault.needsPerson()).isTrue();
                    assertThat(fault.problem()).startsWith(file.toString()).contains(problem);
                    assertThat(fault.repair()).contains(repair);
                    assertThat(fault.getMessage()).doesNotContain("\n", "SECRET");
                });
    }

    @Test
    void theSampleLoadsAsItIsAndWithEveryLineThatItOffers() throws IOException {
        Path sample = Path.of("../publisher.cfg.sample");
        var customers = new TableName("public", "customers");
        PublisherConfig plain = PublisherConfig.read(sample);
        assertThat(plain.tables().route(customers).topic()).isEqualTo("shop.public.customers");
        assertThat(plain.tables().scope().includes(new TableName("public", "tmp_1")))
                .isFalse();

        Files.writeString(folder.resolve("shop.password"), "a\n");
        Files.writeString(folder.resolve("shop.hashkey"), "b\n");
        String full = Files.readString(sample).replaceAll("(?m)^#(?=\\S)", "");
        TableRules rules = PublisherConfig.of(ConfigFile.parse(folder.resolve("shop.cfg"), full))
                .tables()
                .scope()
                .rules(customers);
        assertThat(List.of("card_number", "email")).allMatch(rules::hides);
    }

    @Test
    void aTableNameKeyThatNamesNoTableStopsTheFirstStart() {
        String text = GOOD.replace("[format]", "[format]\nlayout=flat\ntable_name.public.ordrs=map_ORDERS")
                .replace("[table public.t]", "");

        assertThat(firstStartFindings(text))
                .singleElement()
                .asString()
                .contains(":9: [format] table_name.public.ordrs", "Did you mean public.orders?");
        assertThat(firstStartFindings(text.replace("ordrs", "orders"))).isEmpty();
        assertThat(firstStartFindings(text + "[table public.ordrs]\noptional=yes"))
                .isEmpty();
    }

    private List<Finding> firstStartFindings(String text) {
        var orders = new CapturedTable(new TableName("public", "orders"), "", List.of(), Map.of(), Set.of());
        var describesNothing = (Source) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Source.class},
                (self, method, arguments) -> Optional.empty());
        return PublisherConfig.of(ConfigFile.parse(folder.resolve("shop.cfg"), text))
                .names()
                .check(describesNothing, new Survey(List.of(orders), List.of()), true);
    }

    @Test
    void aSecretsFileMayEndAsEditorsLeaveIt() {
        assertThat(List.of("a b ", "a b \n", "a b \r\n\r\n", "a b \n  \n"))
                .extracting(Secret::withoutLineEnd)
                .containsOnly("a b ");
    }
}
