package dev.tailrace.mon;

import dev.tailrace.control.channel.DaemonClient;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a daemon is, as the user named it.
 *
 * @param givenPort none for the default
 */
public record Address(String host, @Nullable Integer givenPort) {
    private static final String LOCAL = "localhost";
    private static final Set<String> LOCAL_NAMES = Set.of("", LOCAL, "127.0.0.1");

    /** @param authority {@code HOST}, {@code HOST:PORT}, {@code [IPv6]} or {@code [IPv6]:PORT}; empty for this host */
    static Address parse(String authority, @Nullable String portOption) {
        int colon = authority.lastIndexOf(':');
        boolean hasPort = colon > authority.lastIndexOf(']');
        String host = (hasPort ? authority.substring(0, colon) : authority).toLowerCase(Locale.ROOT);
        if (!host.isEmpty() && !host.matches("[\\p{L}\\p{N}._-]+|\\[[0-9a-z:.%]+]")) {
            throw Failure.usage("//" + authority + " is not a host. Write //db1, //db1:2626 or //[::1].");
        }
        Integer port = hasPort ? Integer.valueOf(port(authority.substring(colon + 1))) : null;
        if (portOption != null && port != null && port(portOption) != port) {
            throw Failure.usage("Two different ports are given. Keep one.");
        }
        if (portOption != null) port = port(portOption);
        return new Address(LOCAL_NAMES.contains(host) ? LOCAL : host, port);
    }

    int port() {
        return givenPort == null ? DaemonClient.DEFAULT_PORT : givenPort;
    }

    InetSocketAddress resolve() {
        return new InetSocketAddress(isLocal() ? "127.0.0.1" : host, port());
    }

    boolean isLocal() {
        return host.equals(LOCAL);
    }

    /** With the port only if one was given. */
    String asTyped() {
        return givenPort == null ? host : toString();
    }

    @Override
    public String toString() {
        return host + ":" + port();
    }

    static int port(String text) {
        try {
            int port = Integer.parseInt(text);
            if (port >= 1 && port <= 65_535) return port;
        } catch (NumberFormatException e) {
            // Told below, like any other wrong number.
        }
        throw Failure.usage("'" + text + "' is not a port. Write a number from 1 to 65535.");
    }
}
