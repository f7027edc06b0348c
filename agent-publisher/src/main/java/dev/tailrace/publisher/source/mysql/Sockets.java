package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.source.SocketMaker;
import java.net.Socket;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * Gives the driver its sockets, and so lets another thread close one. The driver's own way to abort first connects
 * again, and then reads all that the server has left to say.
 */
public final class Sockets extends SocketMaker {
    private static final ThreadLocal<@Nullable Socket> LATEST = new ThreadLocal<>();

    public Sockets() {}

    /** The socket of the connection that this thread has just opened. */
    static Socket takeLatest() throws SocketException {
        Socket socket = LATEST.get();
        LATEST.remove();
        if (socket == null) throw new SocketException("the URL must name a host and a port, and no socketFactory");
        return socket;
    }

    @Override
    public Socket createSocket() {
        var socket = new Socket();
        LATEST.set(socket);
        return socket;
    }
}
