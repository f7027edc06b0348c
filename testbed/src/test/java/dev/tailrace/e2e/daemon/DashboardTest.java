package dev.tailrace.e2e.daemon;

import static dev.tailrace.e2e.Browser.ENTER;
import static dev.tailrace.e2e.Browser.ESCAPE;
import static dev.tailrace.e2e.Browser.RIGHT;
import static dev.tailrace.e2e.Browser.TAB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.messages.AgentState;
import dev.tailrace.e2e.Browser;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code tailmon ui}, over plain HTTP and in Chromium. */
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;
    private Browser browser;
    private URI page;

    @Test
    void onlyThePageWithTheTokenGetsInAndOnlyAsFarAsTheAclAllows() {
        site = new Site(rig.programs());
        site.addScript("mine", "exit 0");
        site.addScript("watched", "exit 0");
        site.addScript("hidden", "exit 0");
        site.addKey("alice");
        site.append("acl.cfg", "[acls mine]\nalice=exec\n[acls watched]\nalice=query\n");
        site.daemon.start();
        site.tailmon("trust", "//localhost", site.owner.publicKey().base64()).succeeded();
        serve(site.startTailmon("ui", "--json", "--identity=alice"));
        String root = page.getPath();
        String host = "Host: " + page.getAuthority();
        String origin = "Origin: http://" + page.getAuthority();
        String of = "?host=localhost:" + site.daemon.port() + "&agent=";
        String start = "POST " + root + "api/start" + of;

        Wait.until("the agents", () -> http("GET " + root + "api/board", host).contains("watched"));
        assertThat(http("GET " + root + "api/board", host)).contains("mine").doesNotContain("hidden");
        assertThat(http("GET " + root, host)).startsWith("200").contains("default-src 'none'", "<title>");
        String wrongToken = "/" + "0".repeat(32) + "/";
        for (String path : new String[] {"/", "/api/board", wrongToken, wrongToken + "api/board"}) {
            assertThat(http("GET " + path, host)).startsWith("403").doesNotContain(root);
        }
        assertThat(http("POST " + wrongToken + "api/start" + of + "mine", host, origin))
                .startsWith("403");
        assertThat(http("GET " + root, "Host: localhost.example")).startsWith("403");
        assertThat(http("GET " + root)).startsWith("403");
        assertThat(http("GET " + root + "api/board", host, "Origin: null")).startsWith("403");
        assertThat(http(start + "mine", host)).startsWith("403");
        assertThat(http(start + "mine", host, "Origin: http://127.0.0.1")).startsWith("403");
        assertThat(http(start + "mine", "Host: site.example", "Origin: http://site.example"))
                .startsWith("403");
        assertThat(http("GET " + root + "api/start" + of + "mine", host)).startsWith("405");
        assertThat(http("GET " + root + "Guard.class", host)).startsWith("404");
        assertThat(http("GET " + root + "../ui/main.js", host)).startsWith("404");
        assertThat(http(start + "*", host, origin)).startsWith("404");
        assertThat(http(start + "hidden", host, origin)).startsWith("404");
        assertThat(site.read("logs/audit.log")).doesNotContain("\"start");

        assertThat(http(start + "watched", host, origin)).startsWith("403").contains("needs the right exec");
        assertThat(http("GET " + root + "api/logs" + of + "watched", host)).contains("DENIED", "needs the right read");
        assertThat(site.view("watched").state()).isEqualTo(AgentState.STOPPED);
        assertThat(http(start + "mine", host, origin)).startsWith("200");
        site.await("mine", AgentState.EXITED);
        assertThat(site.read("logs/audit.log")).containsPattern("alice.*\"start.*done");
    }

    @Test
    void anOperatorWatchesAndSteersAFleet() {
        browser = rig.own(new Browser());
        String table = "\"" + MARKUP + "\"";
        rig.database()
                .execute(
                        "CREATE TABLE " + table + " (id int PRIMARY KEY, price numeric(10,2), note text)",
                        "INSERT INTO " + table + " SELECT generate_series(1, 30000)",
                        "ANALYZE");
        site = new Site(rig.programs());
        site.daemon.addPublisher(rig.config().set("source", "snapshot_rate", "200"));
        site.writeProgram("talk.sh", "printf '%s\\033[31m\\n' '" + MARKUP + "'; exec sleep 600");
        site.daemon.addAgent(MARKUP, "program=./talk.sh", "comment=" + MARKUP, "auto_start=yes");
        for (int i = 1; i <= 498; i++) site.daemon.addAgent("job" + i, "program=/bin/true");
        site.daemon.start();
        Proxy farHost = rig.own(new Proxy(site.daemon.port()));
        farHost.cut();
        Child tailmon = site.startTailmon("ui", "--json", "//localhost", "//localhost:" + farHost.port());
        serve(tailmon);
        browser.open(page.toString());

        browser.await("#agent-count", "500on 1 of 2 hosts");
        browser.await("#silent-hosts tr", farHost.port() + " Unreachable");
        assertThat(browser.texts("#agent-rows a")).hasSize(500).contains(MARKUP);
        hostileTextStaysTextAndKeysAloneStopAnAgent();
        aPublisherShowsItsLoadSchemaAndHalt(table);

        browser.press(ESCAPE);
        farHost.heal();
        browser.await("#agent-count", "1,000on 2 hosts");
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.evaluate("performance.getEntriesByType('resource').map(each => each.name)"))
                .isNotEmpty()
                .allMatch(address -> address.asText().startsWith(page.toString()));
        tailmon.kill();
        browser.await("#offline", "out of date");
    }

    private void hostileTextStaysTextAndKeysAloneStopAnAgent() {
        browser.press("/onerror program" + ENTER + ENTER);
        browser.await("#agent-gist", MARKUP);
        browser.await("#log-lines div", MARKUP + "\\u001b[31m");
        browser.await("#agent-state", "Running");
        assertThat(browser.texts("main img")).isEmpty();

        browser.press(TAB + TAB + ENTER);
        browser.await("#question", "Stop " + MARKUP);
        browser.press(TAB + ENTER);
        browser.await("#agent-state", "Stopped");
        assertThat(site.view(MARKUP).state()).isEqualTo(AgentState.STOPPED);
        browser.press(ESCAPE);
        browser.await("#agent-rows a:focus", MARKUP);
        browser.press("/" + ESCAPE);
    }

    private void aPublisherShowsItsLoadSchemaAndHalt(String table) {
        browser.await("#agent-rows tr:has(progress:not([hidden]))", rig.config().name());
        browser.press(rig.config().name() + ENTER + ENTER);
        browser.await("#table-rows strong", MARKUP);
        browser.await("#table-rows .load", "of about 30,000");
        Wait.until("a rate", () -> browser.texts("#agent-rate .figure").get(0).matches("[1-9].*"));
        assertThat(browser.texts("#agent-rate .curve")).isNotEmpty();
        assertThat(browser.texts("#agent-lag .curve")).isNotEmpty();
        rig.database().execute("DELETE FROM " + table + " WHERE id <= 7");
        Wait.until("the deletes", () -> browser.texts("#table-rows td").get(4).equals("7"));

        browser.click("#table-rows button");
        browser.click("#go-ahead");
        browser.await("#outcome[data-tone=good]", MARKUP);
        browser.click("#tab-tables");
        browser.press(RIGHT);
        browser.await("#schema-fields tr", "price decimal(10, 2) or null");

        rig.database().execute("INSERT INTO " + table + " VALUES (0, 0, repeat('x', 3000000))");
        browser.await("#trouble", "--skip=");
        assertThat(browser.texts("#trouble div").get(0)).startsWith("Cause").contains(MARKUP);
        assertThat(browser.texts("main img")).isEmpty();
    }

    private void serve(Child tailmon) {
        page = URI.create(tailmon.awaitOutput("}").json().path("url").asText());
    }

    /** The answer from its status on. Java's own client would not send these headers. */
    private String http(String request, String... headers) {
        return Unchecked.get(() -> {
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), page.getPort())) {
                var text = new StringBuilder(request + " HTTP/1.1\r\nConnection: close\r\n");
                for (String header : headers) text.append(header).append("\r\n");
                socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
                socket.getOutputStream().write((text + "\r\n").getBytes(UTF_8));
                return new String(socket.getInputStream().readAllBytes(), UTF_8).substring("HTTP/1.1 ".length());
            }
        });
    }
}
