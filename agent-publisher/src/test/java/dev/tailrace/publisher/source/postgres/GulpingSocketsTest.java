package dev.tailrace.publisher.source.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class GulpingSocketsTest {
    @Test
    void aTimeOutWhileDataIsWaitingLosesNoByte() throws IOException {
        byte[] sent = "BEGIN INSERTCOMMIT".getBytes(StandardCharsets.UTF_8);
        InputStream socket = new FilterInputStream(new ByteArrayInputStream(sent)) {
            private int reads;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (++reads % 2 == 0) throw new SocketTimeoutException();
                return in.read(into, offset, 6);
            }
        };
        var buffer = new GulpingSockets.Buffer(socket);
        var received = new ByteArrayOutputStream();
        byte[] room = new byte[8192];
        while (true) {
            try {
                int count = buffer.read(room, 0, room.length);
                if (count < 0) break;
                received.write(room, 0, count);
            } catch (SocketTimeoutException idle) {
                // The driver takes this for an idle stream, and reads on.
            }
        }
        assertThat(received.toByteArray()).isEqualTo(sent);
    }
}
