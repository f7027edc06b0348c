package dev.tailrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Apicurio registry, in memory, which demands BACKWARD compatibility as Confluent's does by default. */
public final class SchemaRegistry implements AutoCloseable {
    private static final String CONFLUENT_API = "/apis/ccompat/v6";

    private final Scratch scratch = new Scratch("registry");
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port = Ports.free();

    private SchemaRegistry() {}

    public static SchemaRegistry launch() {
        var registry = new SchemaRegistry();
        registry.start();
        registry.call("PUT", "/config", Map.of("compatibility", "BACKWARD"));
        return registry;
    }

    public int port() {
        return port;
    }

    /** The base URL of its Confluent API. */
    public String url() {
        return urlAt(port);
    }

    public String urlThrough(Proxy proxy) {
        return urlAt(proxy.port());
    }

    public JsonNode get(String path) {
        return send(request(path).GET());
    }

    /** Fails unless the registry accepts the request. */
    public JsonNode call(String method, String path, Map<String, String> body) {
        return send(request(path).method(method, HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
    }

    @Override
    public void close() {
        scratch.close();
    }

    private void start() {
        String archive = Artifacts.of("apicurio").get(0).toString();
        scratch.start(List.of("tar", "-xzf", archive)).succeeded();
        String runner = Path.of(archive).getFileName().toString().replace("all.tar.gz", "runner.jar");
        scratch.start(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Xverify:none",
                        "-XX:-UsePerfData",
                        "-Xmx512m",
                        "-Dquarkus.http.host=" + Ports.HOST,
                        "-Dquarkus.http.port=" + port,
                        "-jar",
                        runner))
                .awaitOutput("Listening on");
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url() + path))
                .timeout(Wait.PATIENCE)
                .header("Content-Type", "application/vnd.schemaregistry.v1+json");
    }

    private JsonNode send(HttpRequest.Builder request) {
        HttpResponse<String> response =
                Unchecked.get(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        if (response.statusCode() != 200) throw new IllegalStateException(response + ": " + response.body());
        return Unchecked.get(() -> Json.MAPPER.readTree(response.body()));
    }

    private static String urlAt(int port) {
        return "http://" + Ports.HOST + ":" + port + CONFLUENT_API;
    }
}
