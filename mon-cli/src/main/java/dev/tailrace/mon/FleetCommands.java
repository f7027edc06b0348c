package dev.tailrace.mon;

import dev.tailrace.control.Health;
import dev.tailrace.control.keys.Identity;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Request;
import dev.tailrace.mon.ui.Dashboard;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/** The commands that ask several hosts side by side. */
final class FleetCommands {
    private static final Request INVENTORY = Request.of(Command.INVENTORY);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

    private final CommandWords words;
    private final Screen screen;
    private final boolean json;
    private final List<RemoteDaemon> daemons;

    FleetCommands(CommandWords words, Screen screen) {
        this.words = words;
        this.screen = screen;
        json = words.has(Option.JSON);
        List<Address> hosts = Hosts.of(words);
        Identity identity = words.identity();
        daemons = hosts.stream()
                .map(host -> new RemoteDaemon(host, identity, false))
                .toList();
    }

    int inventory() {
        if (words.has(Option.WATCH)) return watch();
        Fleet fleet = survey();
        if (json) screen.json(fleet.entries());
        else screen.table(fleet.table());
        return fleet.exitStatus();
    }

    int status() {
        Fleet fleet = survey();
        Health health = fleet.health();
        if (json) screen.json(Screen.fields("health", health, "message", fleet.summary(), "agents", fleet.entries()));
        else screen.line(health, ": " + fleet.summary());
        if (fleet.exitStatus() != 0) return fleet.exitStatus();
        return health == Health.GREEN ? 0 : Failure.FAILED;
    }

    int ui() throws IOException {
        String port = words.value(Option.PORT);
        var dashboard = new Dashboard(daemons, port == null ? 0 : Address.port(port));
        if (json) {
            screen.json(Map.of("url", dashboard.url()));
        } else {
            screen.line("The dashboard is at " + dashboard.url());
            screen.line("Whoever has that address acts with your key. Ctrl-C ends it.");
        }
        screen.flush();
        dashboard.keepUpToDate();
        return 0;
    }

    private Fleet survey() {
        Executor ownThread = task -> new Thread(task, "ask").start();
        List<CompletableFuture<HostView>> answers = daemons.stream()
                .map(daemon ->
                        CompletableFuture.supplyAsync(() -> HostView.ask(daemon, INVENTORY, part -> {}), ownThread))
                .toList();
        return new Fleet(answers.stream().map(CompletableFuture::join).toList());
    }

    private int watch() {
        List<HostWatch> watches = daemons.stream()
                .map(daemon -> HostWatch.start(daemon, INVENTORY))
                .toList();
        while (screen.flush()) {
            LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
            var fleet = new Fleet(
                    watches.stream().map(watch -> watch.latest().view()).toList());
            if (json) screen.jsonIfChanged(fleet.entries());
            else screen.tableIfChanged(fleet.table());
        }
        return Failure.FAILED;
    }
}
