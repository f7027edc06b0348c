package dev.tailrace.control.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsAddressTest {
    @ParameterizedTest
    @CsvSource({"9626, 127.0.0.1:9626", ":9626, 127.0.0.1:9626", "0.0.0.0:1, 0.0.0.0:1", "[::1]:65535, [::1]:65535"})
    void isOnLoopbackUnlessAnAddressIsNamed(String text, String address) {
        assertThat(MetricsAddress.SETTING.parser().apply(text)).hasToString(address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "0", "65536", "127.0.0.1", "::1:9626", "http://localhost:9626"})
    void anythingElseIsRefusedWithAnExample(String text) {
        assertThatThrownBy(() -> MetricsAddress.SETTING.parser().apply(text)).hasMessageContaining("0.0.0.0:9626");
    }
}
