package dev.tailrace.daemon.config;

import dev.tailrace.Manual;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables against the declarations. */
class DaemonManualTest {
    @Test
    void theGlobalKeysAreListedWithTheirDefaultsAndNoOther() {
        Manual.tables(Manual.page("daemon.md") + "\n" + Manual.page("cluster.md"), "Global key")
                .besides("cluster.security.protocol", "cluster.ssl.*", "cluster.sasl.*")
                .computing(
                        "authorized_keys",
                        "identity",
                        "state_directory",
                        "log_directory",
                        "message_file",
                        "audit_file",
                        "log_format",
                        "cluster_host")
                .assertLists(DaemonSettings.KEYS);
    }

    @Test
    void soAreAnAgents() {
        Manual.tables(Manual.page("daemon.md"), "Agent key")
                .besides("env.NAME")
                .computing("type", "restart", "stdout_file", "stderr_file", "log_file")
                .assertLists(AgentSpec.KEYS);
    }
}
