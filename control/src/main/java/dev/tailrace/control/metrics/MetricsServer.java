package dev.tailrace.control.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tailrace.control.Fault;
import dev.tailrace.control.Health;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.Wire;
import io.prometheus.metrics.config.PrometheusProperties;
import io.prometheus.metrics.exporter.httpserver.HttpErrorHandlingPolicy;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves {@code /metrics} and {@code /health}. It asks for no key, so it tells only names and numbers: a reason or a
 * concern may quote a row.
 */
public final class MetricsServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsServer.class);
    private static final String TEXT = "text/plain; charset=utf-8";

    private final MetricsAddress address;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "metrics"));

    /** The body of {@code /health}. */
    public record Verdict(Health health, List<Agent> agents) {}

    /** One agent's part in it. */
    public record Agent(String name, AgentState state, Health health) {}

    /** Takes the port, apart from serving it, so that a program that cannot have it starts nothing. */
    public MetricsServer(MetricsAddress address) {
        this.address = address;
        // The JDK's server has no other way to limit callers that stall, each of which holds a thread.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxRspTime", "60");
        System.setProperty("jdk.httpserver.maxConnections", "128");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(address.host()), address.port()), 0);
        } catch (UnknownHostException e) {
            throw Fault.halt(
                    "metrics=" + address + " names no known address.", "Write one such as 127.0.0.1 or 0.0.0.0.");
        } catch (IOException e) {
            throw Fault.passing(
                    "Cannot serve metrics on " + address + ": " + e.getMessage() + ".",
                    "End what holds the port, or correct metrics=.",
                    e);
        }
    }

    /** The supplier is called for each request, on many threads at once. */
    public MetricsServer serve(Supplier<List<Reading>> agents) {
        var registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> Scrape.of(agents.get()));
        var failures = HttpErrorHandlingPolicy.builder().errorReporter(e -> LOG.warn("A scrape failed.", e));
        HttpHandler metrics = new MetricsHandler(PrometheusProperties.get(), registry, failures.build());
        server.createContext("/", exchange -> {
            try (exchange) {
                switch (String.valueOf(exchange.getRequestURI().getPath())) {
                    case "/metrics" -> metrics.handle(exchange);
                    case "/health" -> sendHealth(exchange, agents.get());
                    case "/live" -> sendText(exchange, 200, "Alive.");
                    default -> sendText(exchange, 404, "Ask for /metrics, /health or /live.");
                }
            }
        });
        server.setExecutor(threads);
        server.start();
        LOG.info("Metrics are at http://{}/metrics.", address);
        return this;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }

    private static void sendHealth(HttpExchange exchange, List<Reading> readings) throws IOException {
        Health worst = readings.stream().map(Reading::health).reduce(Health.GREEN, Health::orWorse);
        List<Agent> agents = readings.stream()
                .map(agent -> new Agent(agent.name(), agent.state(), agent.health()))
                .toList();
        send(exchange, worst == Health.RED ? 503 : 200, "application/json", Wire.write(new Verdict(worst, agents)));
    }

    private static void sendText(HttpExchange exchange, int status, String line) throws IOException {
        send(exchange, status, TEXT, (line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, head ? -1 : body.length);
        if (!head) exchange.getResponseBody().write(body);
    }
}
