package dev.tailrace.mon.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Lets in only the page that the user opened. The token keeps out this machine's other users, the Host check a site
 * that points its own name at loopback, and the Origin check any other page in the same browser.
 */
final class Guard {
    private static final int TOKEN_BYTES = 16;
    /** With any port, since a tunnel may change it. */
    private static final Pattern LOOPBACK = Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:[0-9]{1,5})?");

    private final String root;

    /** The token is the start of every path, because a browser would hand a cookie to every port of the host. */
    Guard() {
        byte[] token = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(token);
        root = "/" + HexFormat.of().formatHex(token) + "/";
    }

    String root() {
        return root;
    }

    /** Returns the path below the token. */
    String admit(Exchange exchange) {
        String host = exchange.header("Host");
        if (host == null || !LOOPBACK.matcher(host).matches()) {
            throw new Rejection(403, "The dashboard answers only as 127.0.0.1 or localhost.");
        }
        // A browser names the origin of every POST, and of a GET whose answer another site could read.
        String origin = exchange.header("Origin");
        if (origin == null ? !exchange.method().equals("GET") : !origin.equals("http://" + host)) {
            throw new Rejection(403, "The dashboard answers only its own page.");
        }
        String path = exchange.path();
        String given = path.substring(0, Math.min(root.length(), path.length()));
        if (!MessageDigest.isEqual(root.getBytes(UTF_8), given.getBytes(UTF_8))) {
            throw new Rejection(
                    403, "Open the whole address that tailmon ui printed, to its last slash. It is new on each run.");
        }
        return path.substring(root.length());
    }
}
