package dev.tailrace.mon.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.tailrace.control.messages.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its answer. Every answer leaves through here, and so carries the browser's rules. */
final class Exchange {
    /** Only our own files run. Trusted Types make the browser refuse to parse any string as markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final HttpExchange http;

    Exchange(HttpExchange http) {
        this.http = http;
    }

    String method() {
        return http.getRequestMethod();
    }

    String path() {
        return http.getRequestURI().getRawPath();
    }

    @Nullable
    String header(String name) {
        return http.getRequestHeaders().getFirst(name);
    }

    @Nullable
    String parameter(String name) {
        String query = Objects.requireNonNullElse(http.getRequestURI().getRawQuery(), "");
        for (String pair : query.split("&", -1)) {
            if (pair.startsWith(name + "=")) return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
        }
        return null;
    }

    void require(String method) {
        if (method().equals(method)) return;
        http.getResponseHeaders().set("Allow", method);
        throw new Rejection(405, "This address takes only " + method + ".");
    }

    void json(Object value) throws IOException {
        send(200, "application/json", Wire.write(value));
    }

    void reject(Rejection rejection) throws IOException {
        send(rejection.status(), "text/plain", (rejection.getMessage() + "\n").getBytes(UTF_8));
    }

    void send(int status, String mediaType, byte[] body) throws IOException {
        boolean bodiless = method().equals("HEAD");
        begin(status, mediaType, bodiless ? -1 : body.length);
        if (!bodiless) http.getResponseBody().write(body);
    }

    /** Begins an answer of no set length. */
    OutputStream stream(String mediaType) throws IOException {
        begin(200, mediaType, 0);
        return http.getResponseBody();
    }

    private void begin(int status, String mediaType, long length) throws IOException {
        Headers headers = http.getResponseHeaders();
        headers.set("Content-Type", mediaType + "; charset=utf-8");
        headers.set("Content-Security-Policy", POLICY);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Referrer-Policy", "same-origin");
        headers.set("Cross-Origin-Opener-Policy", "same-origin");
        headers.set("Cross-Origin-Resource-Policy", "same-origin");
        headers.set("Cache-Control", "no-store");
        http.sendResponseHeaders(status, length);
    }
}
