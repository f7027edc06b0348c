package dev.tailrace.mon.ui;

import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.messages.AgentView;
import dev.tailrace.control.messages.Command;
import dev.tailrace.control.messages.Request;
import dev.tailrace.control.messages.Wire;
import dev.tailrace.mon.HostView;
import dev.tailrace.mon.HostWatch;
import dev.tailrace.mon.RemoteDaemon;
import dev.tailrace.mon.ui.Picture.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of every host now, and of each publisher's recent past. Pages share it, and cost a daemon nothing. */
final class Board {
    private static final long SPARKLINE_MILLIS = 30_000;

    private record Place(String host, String agent) {}

    private final List<HostWatch> watches;
    private final Map<Place, Trend> trends = new HashMap<>();
    private final Trend total = new Trend();
    private Map<Place, Meter> meters = Map.of();
    private long sampledMillis = System.currentTimeMillis();

    Board(List<RemoteDaemon> daemons) {
        Request inventory = Request.of(Command.INVENTORY).with(Request.Flag.DETAILS);
        watches = daemons.stream()
                .map(daemon -> HostWatch.start(daemon, inventory))
                .toList();
    }

    /** Only for an agent that the host has listed, so the page can name neither another address nor a glob. */
    RemoteDaemon daemonOf(String host, String agent) {
        for (HostWatch watch : watches) {
            HostView view = watch.latest().view();
            if (!view.host().equals(host)) continue;
            if (!view.problem().isEmpty()) throw new Rejection(502, view.problem());
            if (view.agents().stream().anyMatch(each -> each.name().equals(agent))) return watch.daemon();
        }
        throw new Rejection(404, "There is no such agent.");
    }

    synchronized void sample(long nowMillis) {
        sampledMillis = nowMillis;
        var live = new HashMap<Place, Meter>();
        var samples = new ArrayList<Sample>();
        for (HostWatch watch : watches) {
            HostWatch.Sighting seen = watch.latest();
            for (AgentView agent : seen.view().agents()) {
                if (agent.lagMillis() == null) continue;
                var place = new Place(seen.view().host(), agent.name());
                Meter meter = meters.getOrDefault(place, new Meter());
                live.put(place, meter);
                meter.read(agent.pid(), agent.tables(), seen.atNanos());
                Double rate = meter.rate();
                if (rate == null) continue;
                var sample = new Sample(nowMillis, rate, agent.lagMillis());
                trends.computeIfAbsent(place, absent -> new Trend()).add(sample);
                samples.add(sample);
            }
        }
        meters = live;
        samples.stream()
                .reduce((a, b) -> new Sample(nowMillis, a.rate() + b.rate(), Math.max(a.lagMillis(), b.lagMillis())))
                .ifPresent(total::add);
        total.trim(nowMillis);
        trends.values().forEach(trend -> trend.trim(nowMillis));
        trends.values().removeIf(Trend::isEmpty);
    }

    /** Tables are given for the named agent alone. With no name, the history is that of all. */
    synchronized Picture picture(String host, String agent) {
        var shown = new Place(host, agent);
        var hosts = new ArrayList<Picture.Host>();
        for (HostWatch watch : watches) {
            HostView view = watch.latest().view();
            List<Map<String, @Nullable Object>> agents = new ArrayList<>();
            view.agents().forEach(each -> agents.add(describe(each, new Place(view.host(), each.name()), shown)));
            hosts.add(new Picture.Host(view.host(), view.contact(), view.problem(), agents));
        }
        Trend history = agent.isEmpty() ? total : trendOf(shown);
        return new Picture(
                sampledMillis, hosts, history.since(0), meterOf(shown).tableRates());
    }

    private Map<String, @Nullable Object> describe(AgentView agent, Place place, Place shown) {
        Map<String, @Nullable Object> fields = Wire.fields(agent);
        if (!place.equals(shown)) fields.put("tables", List.of());
        fields.put("rate", agent.lagMillis() == null ? null : meterOf(place).rate());
        List<Sample> recent = trendOf(place).since(sampledMillis - SPARKLINE_MILLIS);
        fields.put(
                "recent_rates",
                recent.stream().map(each -> Math.round(each.rate())).toList());
        fields.put("loaded", shareLoaded(agent));
        return fields;
    }

    /** From 0 to 1, over the loads whose size is known. */
    private static @Nullable Double shareLoaded(AgentView agent) {
        double done = 0;
        double all = 0;
        for (PublisherStatus.Table table : agent.tables()) {
            PublisherStatus.Load load = table.load();
            if (load == null || load.estimatedRows() == null) continue;
            done += load.rows();
            all += Math.max(load.rows(), load.estimatedRows());
        }
        return all == 0 ? null : done / all;
    }

    private Meter meterOf(Place place) {
        return meters.getOrDefault(place, new Meter());
    }

    private Trend trendOf(Place place) {
        return trends.getOrDefault(place, new Trend());
    }
}
