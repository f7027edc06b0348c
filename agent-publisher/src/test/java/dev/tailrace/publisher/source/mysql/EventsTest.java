package dev.tailrace.publisher.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/** Events that no sound server sends. The library's own client would pass over each of them. */
class EventsTest {
    private static final Place PLACE = new Place("binlog.000007", 400);
    private static final String SECRET = "IDENTIFIED BY 'secret'";

    private final Assembler assembler = new Assembler(new Catalog(null, null, Map.of()), null);

    @Test
    void anUnknownEventHaltsUnlessItIsMarkedIgnorable() {
        assembler.accept(event(Event.MARIA_GTID, 0, new byte[19]), PLACE);
        assertThat(assembler.accept(event(99, 0x80, new byte[0]), PLACE)).isNull();
        assertThatThrownBy(() -> assembler.accept(event(99, 0, SECRET.getBytes(UTF_8)), PLACE))
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.needsPerson()).isTrue())
                .hasMessageContaining("type 99 near binlog.000007:400")
                .hasMessageNotContaining("secret");
    }

    @Test
    void anEventThatCannotBeDecodedAndAnIncidentAreGaps() {
        assembler.accept(event(Event.MARIA_GTID, 0, new byte[19]), PLACE);
        for (int type : List.of(Event.TABLE_MAP, Event.QUERY, 30, Event.INCIDENT)) {
            assertThatThrownBy(() -> assembler.accept(event(type, 0, SECRET.getBytes(UTF_8)), PLACE))
                    .isInstanceOfSatisfying(
                            Fault.class, fault -> assertThat(Gap.is(fault)).isTrue())
                    .hasMessageNotContaining("secret");
        }
    }

    @Test
    void aWrongChecksumHalts() {
        byte[] packet = event(Event.XID, 0, new byte[8]).bytes();
        var reader = new EventReader(() -> packet, PLACE);
        assertThat(reader.next().type()).isEqualTo(Event.XID);
        packet[Event.BODY_AT]++;
        assertThatThrownBy(reader::next).hasMessageContaining("damaged near binlog.000007:400");
    }

    @Test
    void aTransactionThatACrashCutShortIsDropped() {
        assembler.accept(event(Event.MARIA_GTID, 0, new byte[19]), PLACE);
        assembler.accept(event(Event.MARIA_GTID, 0, Arrays.copyOf(new byte[] {5}, 19)), PLACE);
        assertThat(assembler.accept(event(Event.XID, 0, new byte[8]), PLACE).gtid)
                .hasToString("0-1-5");
    }

    @Test
    void aPlacePastFourGigabytesIsReachedByReadingUpToIt() {
        var packets = new ArrayDeque<byte[]>();
        for (long gigabytes = 1; gigabytes <= 6; gigabytes++)
            packets.add(event(Event.XID, 0, new byte[8], (gigabytes << 30) + 9).bytes());
        var reader = new EventReader(packets::poll, Place.startOf(PLACE.file()));

        assertThat(reader.nextAfter(new Place(PLACE.file(), (5L << 30) + 9))).isNotNull();
        assertThat(reader.place().offset()).isEqualTo((6L << 30) + 9);
    }

    private static Event event(int type, int flags, byte[] body) {
        return event(type, flags, body, 0);
    }

    private static Event event(int type, int flags, byte[] body, long endOffset) {
        ByteBuffer bytes = ByteBuffer.allocate(Event.BODY_AT + body.length + Event.CHECKSUM_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        bytes.put((byte) 0)
                .putInt(1)
                .put((byte) type)
                .putInt(1)
                .putInt(bytes.capacity() - 1)
                .putInt((int) endOffset)
                .putShort((short) flags)
                .put(body);
        var checksum = new CRC32();
        checksum.update(bytes.array(), 1, bytes.position() - 1);
        return new Event(bytes.putInt((int) checksum.getValue()).array());
    }
}
