package dev.tailrace.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.e2e.Rig;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SeveralHostsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aHostThatIsUntrustedOrDeadIsARowAmongTheRest() {
        Programs programs = rig.programs();
        var own = new Site(programs);
        var other = new Site(rig.own(new Programs().withQuickJvms()));
        own.addScript("here", "true");
        other.addScript("there", "true");
        other.append("nacl_auth_keys", own.owner.publicKey() + " visitor\n");
        other.append("acl.cfg", "visitor=query\n");
        own.daemon.start();
        other.daemon.start();
        String first = "localhost:" + own.daemon.port();
        String second = "localhost:" + other.daemon.port();
        String hosts = "--hosts=" + programs.write("hosts", first + "\n" + second + "\n");

        assertThat(programs.run("tailmon", "inventory", "//" + first, "//" + second)
                        .succeeded()
                        .out())
                .containsPattern("HOST +NAME .*\n" + first + " +here .*STOPPED.*\n" + second
                        + " +- .*REFUSED +RED .*tailmon trust");
        programs.run("tailmon", "trust", "//" + second, other.owner.publicKey().base64())
                .succeeded();
        Child watch = programs.start("tailmon", "inventory", hosts, "--watch").awaitOutput("there");
        JsonNode both = programs.run("tailmon", "inventory", hosts, "--json")
                .succeeded()
                .json();
        assertThat(both.findValuesAsText("host")).containsExactly(first, second);
        assertThat(both.findValuesAsText("name")).containsExactly("here", "there");

        other.daemon.process().kill();
        watch.awaitOutput("UNREACHABLE");
        Child status = programs.run("tailmon", "status", hosts, "--json");
        assertThat(status.exitStatus()).isEqualTo(1);
        assertThat(status.json().path("health").asText()).isEqualTo("RED");
        assertThat(status.json().path("message").asText())
                .isEqualTo("1 of 2 hosts answer; //" + second + " is UNREACHABLE; 1 stopped");
        assertThat(status.json().path("agents").findValuesAsText("state")).containsExactly("STOPPED", "UNREACHABLE");

        own.daemon.process().kill();
        assertThat(programs.run("tailmon", "inventory", hosts).exitStatus()).isEqualTo(3);
    }
}
