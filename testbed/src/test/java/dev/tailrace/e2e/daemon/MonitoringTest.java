package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Json;
import dev.tailrace.control.messages.AgentState;
import dev.tailrace.control.messages.Command;
import dev.tailrace.e2e.Rig;
import dev.tailrace.e2e.Tools;
import dev.tailrace.testbed.Artifacts;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Metrics, health, alert rules and JSON logs. */
class MonitoringTest {
    private static final Path RULES = Artifacts.PROJECT.resolve("samples/prometheus-alerts.yml");

    @RegisterExtension
    final Rig rig = new Rig();

    private final HttpClient http = HttpClient.newHttpClient();
    private final int port = Ports.free();

    @Test
    void theDaemonCoversItsAgentsThroughChangesACrashAndAHalt() throws Exception {
        rig.database().execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1), (2)");
        var site = new Site(rig.programs());
        String name = rig.config().name();
        String agent = "{agent=\"" + name + "\"";
        site.edit("agents.cfg", text -> "metrics=" + port + "\nlog_format=json\n" + text);
        site.daemon.addPublisher(rig.config());
        site.addScript("halts", "echo card 4111 >&2; exit 78");
        site.addScript(
                "crashes", "[ -e once ] && exec sleep 600; touch once; exit 1", "restart=always", "auto_start=yes");
        site.daemon.start();
        site.awaitPid(name);
        String rows = "tailrace_rows_total" + agent + ",operation=\"%s\",table=\"public.t\"}";
        await(rows.formatted("snapshot"), 2);
        rig.database().execute("INSERT INTO t VALUES (3), (4), (5), (6)", "UPDATE t SET v = 'x' WHERE id < 4");
        rig.database().execute("DELETE FROM t WHERE id = 1");
        await(rows.formatted("delete"), 1);
        await("tailrace_agent_restarts_total{agent=\"crashes\"}", 1);
        Wait.until("a measured log", () -> value("tailrace_retained_log_bytes" + agent + "}") >= 0);

        assertThat(value(rows.formatted("insert"))).isEqualTo(4);
        assertThat(value(rows.formatted("update"))).isEqualTo(3);
        assertThat(value("tailrace_message_bytes_total" + agent + ",table=\"public.t\"}"))
                .isEqualTo(rig.reader("t").all().stream()
                        .mapToInt(r -> r.key().length + (r.value() == null ? 0 : r.value().length))
                        .sum());
        assertThat(value("tailrace_commit_seconds_total" + agent + "}")).isPositive();
        assertThat(value("tailrace_agent_state" + agent + ",state=\"RUNNING\"}"))
                .isOne();
        assertThat(get("/health").statusCode()).isEqualTo(200);
        String served = get("/metrics").body();
        assertThat(names(Files.readString(RULES))).isSubsetOf(names(served));
        assertThat(names(served)).isSubsetOf(names(Files.readString(Artifacts.PROJECT.resolve("docs/monitoring.md"))));

        site.ask(Command.START, "halts");
        site.await("halts", AgentState.FAILED);
        assertThat(value("tailrace_agent_halted{agent=\"halts\"}")).isOne();
        assertThat(value("tailrace_agent_halts_total{agent=\"halts\"}")).isOne();
        assertThat(get("/health").statusCode()).isEqualTo(503);
        assertThat(get("/health").body()).startsWith("{\"health\":\"RED\"").doesNotContain("4111");
        assertThat(get("/live").statusCode()).isEqualTo(200);

        site.order(Command.STOP, name);
        assertThat(get("/metrics").body()).doesNotContain("tailrace_lag_seconds");
        assertThat(messages(site.read("logs/tailraced.log"))).anyMatch(line -> line.startsWith("halts is FAILED"));
        assertThat(messages(site.read("logs/agents/" + name + ".log"))).anyMatch(line -> line.contains("streaming"));
    }

    @Test
    void aLonePublisherServesOnLoopbackWhatPromtoolAccepts() throws Exception {
        rig.database()
                .execute("CREATE TABLE \"a\"\"b\\c\" (id int PRIMARY KEY)", "INSERT INTO \"a\"\"b\\c\" VALUES (1)");
        rig.config().set("", "metrics", "" + port).set("", "log_format", "json");
        try (var taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            Child refused = rig.tailpub("run");
            assertThat(refused.exitStatus()).isOne();
            assertThat(messages(refused.err())).singleElement().asString().contains("127.0.0.1:" + port, "metrics=");
        }
        Child publisher = rig.tailpub("run").awaitOutput("streaming");
        try (var stalled = new Socket(InetAddress.getLoopbackAddress(), port)) {
            stalled.getOutputStream().write('G');
            await(
                    "tailrace_rows_total{agent=\"%s\",operation=\"snapshot\",table=\"public.a\\\"b\\\\c\"}"
                            .formatted(rig.config().name()),
                    1);
        }
        assertThat(get("/health").body()).contains("\"state\":\"RUNNING\"");
        String protobuf = "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited";
        assertThat(get("/metrics", protobuf).statusCode()).isEqualTo(200);
        assertThat(get("/").statusCode()).isEqualTo(404);
        rig.programs().write("scrape", get("/metrics").body());
        assertThat(publisher.stop()).isZero();

        Tools.require("promtool");
        rig.programs().run("sh", "-c", "promtool check metrics < scrape").succeeded();
    }

    @Test
    void withoutTheKeyNoneOfItIsLoaded() {
        rig.programs().setEnvironment("TAILRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:stdout");
        var site = new Site(rig.programs());
        site.daemon.start();
        site.daemon.tailmon("status").succeeded();
        // Not after its end, at which the JVM may load more to archive it.
        assertThat(site.daemon.process().out())
                .contains("dev.tailrace.daemon.Daemon")
                .doesNotContain("io.prometheus", "com.sun.net.httpserver", "MetricsServer");
    }

    @Test
    void theSampleAlertsPassTheirUnitTests() {
        Tools.require("promtool");
        Path tests = Artifacts.PROJECT.resolve("testbed/src/test/prometheus/alerts-test.yml");
        rig.programs()
                .run("promtool", "check", "rules", "--lint-fatal", RULES.toString())
                .succeeded();
        assertThat(rig.programs()
                        .run("promtool", "test", "rules", tests.toString())
                        .succeeded()
                        .out())
                .contains("SUCCESS");
    }

    private static List<String> names(String text) {
        return Pattern.compile("tailrace_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<String> messages(String log) {
        return log.lines()
                .map(line -> Unchecked.get(() -> Json.MAPPER.readTree(line))
                        .required("message")
                        .asText())
                .toList();
    }

    private void await(String series, double expected) {
        Wait.until(series + " to be " + expected, () -> value(series) == expected);
    }

    private double value(String series) throws Exception {
        return get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findAny()
                .orElse(Double.NaN);
    }

    private HttpResponse<String> get(String path) throws Exception {
        return get(path, "*/*");
    }

    private HttpResponse<String> get(String path, String accept) throws Exception {
        URI uri = URI.create("http://" + Ports.HOST + ":" + port + path);
        return http.send(
                HttpRequest.newBuilder(uri).header("Accept", accept).build(), HttpResponse.BodyHandlers.ofString());
    }
}
