package dev.tailrace.mon;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.ConfigFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;

/** The daemons that a command line names, itself and through {@code --hosts}. */
final class Hosts {
    /** Each host takes a thread and a connection. */
    static final int MAX = 1000;

    private static final Pattern REMARK = Pattern.compile("\\h(#|;|--)");
    private static final Pattern SLASHES = Pattern.compile("^//|/$");

    private Hosts() {}

    /** In the order given, each once. {@code -s} is the port of those that name none. */
    static List<Address> of(CommandWords words) {
        if (!words.asksSeveralHosts()) return List.of(words.address());
        var named = new ArrayList<>(words.hosts());
        Path file = words.path(Option.HOSTS);
        if (file != null) named.addAll(read(file));
        var distinct = new LinkedHashMap<String, Address>();
        for (Address host : named) {
            Address address = host.givenPort() != null
                    ? host
                    : new Address(host.host(), words.address().givenPort());
            distinct.putIfAbsent(address.toString(), address);
        }
        if (distinct.size() > MAX) {
            throw Failure.usage(distinct.size() + " hosts are named, and the limit is " + MAX + ". Split the list.");
        }
        return List.copyOf(distinct.values());
    }

    private static List<Address> read(Path file) {
        var hosts = new ArrayList<Address>();
        int number = 0;
        for (String line : ConfigFile.readText(file).lines().toList()) {
            number++;
            String entry = ConfigFile.content(REMARK.split(ConfigFile.content(line), 2)[0]);
            if (!entry.isEmpty()) hosts.add(parse(entry, file + ":" + number));
        }
        if (hosts.isEmpty()) throw Fault.halt(file + " names no host.", "Write one HOST or HOST:PORT on each line.");
        return hosts;
    }

    private static Address parse(String entry, String place) {
        String authority = SLASHES.matcher(entry).replaceAll("");
        // Java would take a lone number, such as a port on a line of its own, for an IP address.
        if (!authority.matches("[0-9]*")) {
            try {
                return Address.parse(authority, null);
            } catch (Failure e) {
                // Told below, with the line.
            }
        }
        // The line is not quoted, as the file may be the wrong one, such as a private key.
        throw Fault.halt(
                place + ": this line is not one host.",
                "Write one on each line, as db1, db1:2627 or [::1]:2627, with a port from 1 to 65535.");
    }
}
