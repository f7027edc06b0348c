package dev.tailrace.mon.ui;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tailrace.control.Fault;
import dev.tailrace.mon.RemoteDaemon;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;

/** The web server of {@code tailmon ui}: the page's files and its {@link Api}, on loopback, behind a {@link Guard}. */
public final class Dashboard {
    private static final byte[] LOOPBACK = {127, 0, 0, 1};
    private static final long SAMPLE_MILLIS = 1000;
    private static final Map<String, String> MEDIA_TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private final Guard guard = new Guard();
    private final HttpServer server;
    private final Board board;
    private final Api api;

    /** Starts to serve, on any free port if {@code port} is 0. */
    public Dashboard(List<RemoteDaemon> daemons, int port) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        // In seconds. A request that is never finished would otherwise keep its thread.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(LOOPBACK), port), 0);
        } catch (BindException e) {
            throw Fault.halt(
                    "The dashboard cannot listen on port " + port + ": " + e.getMessage() + ".",
                    "Name another with --port, or leave that out for a free one.");
        }
        board = new Board(daemons);
        api = new Api(board);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", this::serve);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + guard.root();
    }

    /** Takes the charts' samples, whether or not a page is open, until the thread is interrupted. */
    public void keepUpToDate() {
        try {
            while (true) {
                Thread.sleep(SAMPLE_MILLIS);
                board.sample(System.currentTimeMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            server.stop(0);
        }
    }

    private void serve(HttpExchange http) throws IOException {
        try (http) {
            var exchange = new Exchange(http);
            try {
                String path = guard.admit(exchange);
                if (path.startsWith("api/")) api.serve(path.substring("api/".length()), exchange);
                else sendFile(path.isEmpty() ? "index.html" : path, exchange);
            } catch (Rejection rejection) {
                exchange.reject(rejection);
            }
        }
    }

    private static void sendFile(String name, Exchange exchange) throws IOException {
        exchange.require("GET");
        String type = MEDIA_TYPES.get(name.substring(name.indexOf('.') + 1));
        if (type == null || !name.matches("[a-z-]+\\.[a-z]+")) throw Rejection.noSuchPage();
        try (InputStream file = Dashboard.class.getResourceAsStream(name)) {
            if (file == null) throw Rejection.noSuchPage();
            exchange.send(200, type, file.readAllBytes());
        }
    }
}
