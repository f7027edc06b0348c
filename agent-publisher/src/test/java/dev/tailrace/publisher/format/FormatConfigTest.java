package dev.tailrace.publisher.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.Fault;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatConfigTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            layuot=flat                                         | Did you mean layout?
            encoding=protobuf                                   | avro, avro-json, json, connect-json
            skip_operations=r                                   | insert, update, delete and truncate
            before_images=no                                    | without layout=flat, nested or generic
            table_name.public.t=x                               | without layout=flat, nested or generic
            layout=flat; tombstones=no                          | without layout=debezium
            mark_deletes=yes                                    | without layout=unwrapped
            layout=unwrapped; tombstones=no                     | nothing would tell of a delete
            transaction_topic=tx                                | without transaction_metadata=yes
            layout=generic; logical_types=date                  | without layout=flat or layout=nested
            layout=flat; logical_types=uuid                     | timestamp-micros
            layout=flat; timestamp_column=yes; timestamp_format=true | a pattern such as
            layout=flat; table_name={map}                       | {schema} and {table}
            layout=flat; key_delimiter=+                        | without message_key=columns
            encoding=json; registry=http://127.0.0.1:1          | without encoding=avro
            registry=http://127.0.0.1:1; framing=none           | the framing is Confluent's
            registry=127.0.0.1:1                                | not a base URL
            registry=http://me:hunter2@127.0.0.1:1              | Move them to registry_user=
            registry_token=hunter2                              | without a URL in registry=
            registry=http://127.0.0.1:1; registry_user=me       | has no password
            registry=http://127.0.0.1:1; registry_token=Bearer hunter2 | Give the token alone
            registry=http://127.0.0.1:1; registry_ca_file=ca.pem | without an https URL
            registry=https://127.0.0.1:1; registry_keystore_file=missing.p12 | cannot be opened
            """)
    void aWrongSectionIsRefusedWithItsRepairAndNoSecret(String settings, String advice) {
        assertThatThrownBy(() -> Rig.config(settings.split("; ")))
                .isInstanceOf(Fault.class)
                .hasMessageContaining("shop.cfg:")
                .hasMessageContaining(advice)
                .hasMessageNotContaining("hunter2");
    }
}
