package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Json;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Outcome;
import dev.tailrace.control.messages.Reply;
import dev.tailrace.control.messages.Request;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccessControlTest {
    private static final List<String> RIGHTS = List.of("none", "query", "read", "exec", "admin", "sysadm");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void eachCommandNeedsItsRight() {
        var site = new Site(rig.programs());
        site.addScript("job", "echo private >&2; exit 1");
        var callers = new LinkedHashMap<String, Identity>();
        for (String right : RIGHTS) {
            callers.put(right, site.addKey(right + "er"));
            site.append("acl.cfg", right + "er=" + right + "\n");
        }
        site.daemon.start();
        Map<String, List<Command>> needs = Map.of(
                "none", List.of(Command.WHOAMI),
                "query", List.of(Command.INVENTORY, Command.DISPLAY),
                "read", List.of(Command.LOGS, Command.SCHEMA_REPORT),
                "exec",
                        List.of(
                                Command.START,
                                Command.STOP,
                                Command.RESTART,
                                Command.REFRESH,
                                Command.CANCEL_REFRESH,
                                Command.SCHEMA_CLEAR,
                                Command.SCHEMA_RESET),
                "admin",
                        List.of(
                                Command.RELOAD,
                                Command.RELOAD_ACCESS,
                                Command.ACKNOWLEDGE,
                                Command.DRAIN,
                                Command.CANCEL_DRAIN),
                "sysadm", List.of(Command.SHUTDOWN));
        assertThat(needs.values().stream().flatMap(List::stream)).containsExactlyInAnyOrder(Command.values());
        for (String needed : RIGHTS) {
            if (needed.equals("sysadm")) {
                Request display = Request.of(Command.DISPLAY, "job");
                assertThat(site.ask(callers.get("read"), display).toString()).contains("private");
                assertThat(site.ask(callers.get("query"), display).toString()).doesNotContain("private");
            }
            for (Command command : needs.get(needed)) {
                callers.forEach((held, caller) -> assertThat(
                                site.ask(caller, Request.of(command, "job")).outcome() == Outcome.DENIED)
                        .as("%s denied to %s", command, held)
                        .isEqualTo(RIGHTS.indexOf(held) < RIGHTS.indexOf(needed)));
            }
        }
        site.daemon.process().succeeded();
    }

    @Test
    void aCallerLearnsNothingOfAgentsOutsideTheirGrantAndForgesNoLogLine() throws Exception {
        var site = new Site(rig.programs());
        site.addScript("shop_1", "exit 0");
        site.addScript("shoq_2", "exit 0");
        Identity dave = site.addKey("dave");
        site.append("acl.cfg", "[acls shop*]\ndave=exec\n");
        site.edit("acl.cfg", text -> "allow_guest=yes\nguest_acl=query\n" + text);
        site.daemon.start();

        assertThat(site.ask(dave, Request.of(Command.START, "*")).agents())
                .extracting(AgentView::name)
                .containsExactly("shop_1");
        assertThat(site.ask(dave, Request.of(Command.INVENTORY)).agents()).hasSize(1);
        assertThat(site.ask(dave, Request.of(Command.STOP, "shop_2")).toString())
                .doesNotContain("shoq");
        Reply hidden = site.ask(dave, Request.of(Command.DISPLAY, "shoq_2"));
        Reply absent = site.ask(dave, Request.of(Command.DISPLAY, "shoq_3"));
        assertThat(hidden.toString()).isEqualTo(absent.toString().replace("shoq_3", "shoq_2"));

        site.ask(dave, Request.of(Command.STOP, "x\"}\n{\"who\":\"root\u001b[2J"));
        assertThat(site.read("logs/audit.log")).doesNotContain("\u001b").contains("\"outcome\":\"denied\"");
        for (String line : site.read("logs/audit.log").lines().toList()) {
            assertThat(Json.MAPPER.readTree(line).path("who").asText()).isEqualTo("dave");
            assertThat(Json.MAPPER.readTree(line).path("from").asText()).startsWith("127.0.0.1");
        }

        Identity guest = Identity.create(site.programs.folder().resolve("guest"));
        assertThat(site.ask(guest, Request.of(Command.INVENTORY)).agents()).hasSize(2);
        assertThat(site.ask(guest, Request.of(Command.START, "shop_1")).outcome())
                .isEqualTo(Outcome.DENIED);
        assertThat(site.read("logs/audit.log"))
                .contains("(guest)", guest.publicKey().base64());
    }

    @Test
    void aNewcomerPinsTheDaemonIsAuthorizedAndIsCutOffWhenRevoked() {
        var site = new Site(rig.programs());
        site.addScript("job", "echo hello", "auto_start=yes");
        site.daemon.start();
        Identity ann = Identity.create(site.programs.folder().resolve("ann"));

        Child untrusted = site.tailmon("whoami", "--identity=ann");
        assertThat(untrusted.exitStatus()).isEqualTo(4);
        assertThat(untrusted.err())
                .contains("tailmon trust", site.owner.publicKey().base64());
        site.tailmon("trust", "//localhost", ann.publicKey().base64()).succeeded();
        assertThat(site.tailmon("whoami", "--identity=ann").err()).contains("not the pinned");
        assertThat(site.read("logs/audit.log")).as("her key was never revealed").isEmpty();

        site.tailmon("trust", "//localhost", ".nacl/id_nacl.pub").succeeded();
        Child unknown = site.tailmon("whoami", "--identity=ann");
        assertThat(unknown.exitStatus()).isEqualTo(4);
        assertThat(unknown.err()).contains("nacl_auth_keys", "authorize");

        site.programs
                .run("tailraced", "-d", "daemon", "authorize", "ann.pub", "--as", "anna", "--rights", "read")
                .succeeded();
        assertThat(site.tailmon("whoami", "--identity=ann").out()).contains("anna", "read");
        Child follower =
                site.startTailmon("logs", "job", "-f", "--identity=ann").awaitOutput("hello");
        site.edit("acl.cfg", text -> text.replace("anna=read", "anna=query"));
        site.order(Command.RELOAD);
        assertThat(follower.exitStatus()).isEqualTo(4);

        Child watcher =
                site.startTailmon("inventory", "--watch", "--identity=ann").awaitOutput("job");
        site.programs.run("tailraced", "-d", "daemon", "revoke", "anna").succeeded();
        assertThat(watcher.exitStatus()).isEqualTo(4);
        assertThat(site.ask(ann, Request.of(Command.WHOAMI)).outcome()).isEqualTo(Outcome.DENIED);
    }
}
