package dev.tailrace.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.security.auth.module.UnixSystem;
import dev.tailrace.control.Json;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Scratch;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headless Chromium from the PATH, driven through chromedriver. It can reach nothing but 127.0.0.1. */
public final class Browser implements AutoCloseable {
    public static final String TAB = "\uE004";
    public static final String ENTER = "\uE007";
    public static final String ESCAPE = "\uE00C";
    public static final String RIGHT = "\uE014";

    private final Scratch scratch;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private String base;

    public Browser() {
        String chromium = Tools.require("chromium").toString();
        Tools.require("chromedriver");
        scratch = new Scratch("browser");
        int port = Ports.free();
        ProcessBuilder driver = scratch.command(List.of("chromedriver", "--port=" + port));
        driver.environment().put("HOME", scratch.folder().toString());
        scratch.start(driver).await("chromedriver to listen", () -> Ports.isOpen(port));
        var flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.HOST,
                "--window-size=1360,900",
                "--user-data-dir=" + scratch.folder().resolve("profile")));
        if (new UnixSystem().getUid() == 0) flags.add("--no-sandbox");
        var wanted = Map.of("goog:chromeOptions", Map.of("binary", chromium, "args", flags));
        base = "http://" + Ports.HOST + ":" + port + "/session";
        JsonNode session = command("", Map.of("capabilities", Map.of("alwaysMatch", wanted)));
        base += "/" + session.path("sessionId").asText();
    }

    public void open(String url) {
        command("/url", Map.of("url", url));
    }

    /** Presses each key in turn, wherever the focus is. */
    public void press(String keys) {
        var strokes = new ArrayList<Map<String, String>>();
        for (String key : keys.split("", -1)) {
            if (key.isEmpty()) continue;
            strokes.add(Map.of("type", "keyDown", "value", key));
            strokes.add(Map.of("type", "keyUp", "value", key));
        }
        command("/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", strokes))));
    }

    public void click(String selector) {
        JsonNode found = command("/element", Map.of("using", "css selector", "value", selector));
        command("/element/" + found.elements().next().asText() + "/click", Map.of());
    }

    public JsonNode evaluate(String expression, String... arguments) {
        return command("/execute/sync", Map.of("script", "return " + expression, "args", arguments));
    }

    /** What a person can read in each visible match, with a space between cells and lines. */
    public List<String> texts(String selector) {
        var texts = new ArrayList<String>();
        String visible = "[...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())";
        evaluate(visible + ".map(node => node.innerText ?? '')", selector)
                .forEach(text -> texts.add(text.asText().replaceAll("\\s+", " ").strip()));
        return texts;
    }

    /** Waits until a visible match holds the text. */
    public void await(String selector, String text) {
        try {
            Wait.until(text, () -> texts(selector).stream().anyMatch(shown -> shown.contains(text)));
        } catch (IllegalStateException e) {
            throw new AssertionError("No " + selector + " holds '" + text + "' in " + texts("body") + errors(), e);
        }
    }

    /** What the console has had of script errors, broken rules and failed requests since the last call. */
    public List<String> errors() {
        return command("/se/log", Map.of("type", "browser")).findValuesAsText("message");
    }

    /** Any POST of the WebDriver protocol, below the session. */
    public JsonNode command(String path, Object body) {
        return Unchecked.get(() -> {
            HttpRequest request = HttpRequest.newBuilder(URI.create(base + path))
                    .timeout(Wait.PATIENCE)
                    .POST(BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)))
                    .build();
            var response = http.send(request, BodyHandlers.ofString());
            if (response.statusCode() != 200) throw new AssertionError(path + ": " + response.body());
            return Json.MAPPER.readTree(response.body()).path("value");
        });
    }

    @Override
    public void close() {
        try {
            HttpRequest quit = HttpRequest.newBuilder(URI.create(base)).DELETE().build();
            Unchecked.run(() -> http.send(quit, BodyHandlers.discarding()));
        } finally {
            scratch.close();
        }
    }
}
