package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.source.mysql.types.Bytes;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import java.util.zip.CRC32;

/**
 * One event as it is sent: a zero, a header of 19 bytes, the body, and four bytes that hold any checksum. It has no
 * text form, since its body may hold rows and passwords.
 */
record Event(byte[] bytes) {
    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int FORMAT = 15;
    static final int XID = 16;
    static final int LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int XA_PREPARE = 38;
    static final int PAYLOAD = 40;
    static final int TAGGED_GTID = 42;
    static final int MARIA_GTID = 162;
    static final int START_ENCRYPTION = 164;
    static final int COMPRESSED_QUERY = 165;

    static final int TIME_AT = 1;
    static final int TYPE_AT = TIME_AT + Integer.BYTES;
    static final int SERVER_AT = TYPE_AT + 1;
    static final int SIZE_AT = SERVER_AT + Integer.BYTES;
    static final int END_OFFSET_AT = SIZE_AT + Integer.BYTES;
    static final int FLAGS_AT = END_OFFSET_AT + Integer.BYTES;
    static final int BODY_AT = FLAGS_AT + Short.BYTES;
    static final int CHECKSUM_BYTES = 4;

    private static final int IGNORABLE = 0x80;

    int type() {
        return bytes[TYPE_AT] & 0xff;
    }

    long seconds() {
        return field(TIME_AT);
    }

    long serverId() {
        return field(SERVER_AT);
    }

    long size() {
        return field(SIZE_AT);
    }

    /** The lower 32 bits of where it ends in its file; 0 if the server does not say. */
    long endOffset() {
        return field(END_OFFSET_AT);
    }

    int bodyEnd() {
        return bytes.length - CHECKSUM_BYTES;
    }

    Cursor body() {
        return new Cursor(bytes, BODY_AT, bodyEnd());
    }

    /** Whether it is one of those that open any dump. */
    boolean isPreamble() {
        return type() == ROTATE || type() == FORMAT || type() == START_ENCRYPTION;
    }

    boolean isStatement() {
        return type() == QUERY || type() == COMPRESSED_QUERY;
    }

    boolean opensTransaction() {
        return type() == GTID || type() == ANONYMOUS_GTID || type() == TAGGED_GTID || type() == MARIA_GTID;
    }

    /** Whether it changes no row and ends no transaction. */
    boolean isHarmless() {
        return switch (type()) {
            case ROTATE, FORMAT, HEARTBEAT, START_ENCRYPTION -> true;
            // The server's stop, what a logged statement refers to, a statement's text beside its rows, and notes for
            // replicas.
            case 3, 5, 9, 11, 13, 14, 17, 29, 35, 36, 37, 160, 161, 163 -> true;
            default -> (bytes[FLAGS_AT] & IGNORABLE) != 0;
        };
    }

    boolean isIntact() {
        return checksum() == field(bodyEnd());
    }

    /** The server edits a file's header as it sends it, but never its time. */
    long fingerprint() {
        return type() == FORMAT ? seconds() : checksum();
    }

    private long checksum() {
        var sum = new CRC32();
        sum.update(bytes, TIME_AT, bodyEnd() - TIME_AT);
        return sum.getValue();
    }

    private long field(int at) {
        return Bytes.littleEndian(bytes, at, Integer.BYTES);
    }
}
