package dev.tailrace.publisher.target.kafka;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientsTest {
    @Test
    void ourTimeoutsMakeRoomForALongerOneOfTheUsers() throws IOException {
        int closedPort;
        try (var free = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            closedPort = free.getLocalPort();
        }
        var clients = new Clients(
                "shop", Map.of("bootstrap.servers", "127.0.0.1:" + closedPort, "request.timeout.ms", "60000"));

        assertThatNoException().isThrownBy(() -> new Topics(clients).close());
        assertThatNoException().isThrownBy(() -> new Writer(clients, false, Map.of()).close());
    }
}
