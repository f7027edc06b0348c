package dev.tailrace.debezium.install;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.source.hosted.Fetcher;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.settings.Proxy;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.Settings;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.eclipse.aether.repository.Authentication;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.repository.AuthenticationBuilder;
import org.eclipse.aether.util.repository.DefaultMirrorSelector;
import org.eclipse.aether.util.repository.DefaultProxySelector;
import org.jspecify.annotations.Nullable;

/** Finds Maven Central as the user's Maven would: through its mirror, with its login, and by way of its proxy. */
final class MavenSettings {
    private static final String CENTRAL = "https://repo.maven.apache.org/maven2";

    private MavenSettings() {}

    static RemoteRepository repository(Fetcher.Repository from) {
        if (from.settings().filter(file -> !Files.isRegularFile(file)).isPresent())
            throw Fault.halt("There is no file " + from.settings().get() + ".", "Correct --settings.");
        Settings settings = read(from.settings().orElse(Path.of(System.getProperty("user.home"), ".m2/settings.xml")));
        RemoteRepository remote = from.url().map(MavenSettings::named).orElseGet(() -> central(settings));

        var proxies = new DefaultProxySelector();
        settings.getProxies().stream()
                .filter(Proxy::isActive)
                .forEach(proxy -> proxies.add(
                        new org.eclipse.aether.repository.Proxy(
                                proxy.getProtocol(),
                                proxy.getHost(),
                                proxy.getPort(),
                                login(proxy.getUsername(), proxy.getPassword())),
                        proxy.getNonProxyHosts()));
        return new RemoteRepository.Builder(remote)
                .setProxy(proxies.getProxy(remote))
                .build();
    }

    private static Settings read(Path file) {
        try {
            return new DefaultSettingsBuilderFactory()
                    .newInstance()
                    .build(new DefaultSettingsBuildingRequest()
                            .setUserSettingsFile(file.toFile())
                            .setSystemProperties(System.getProperties()))
                    .getEffectiveSettings();
        } catch (SettingsBuildingException e) {
            // The parser's message quotes the text, which may hold a password.
            throw Fault.halt(
                    file + " is not a valid settings file of Maven's.",
                    "Mend it, or name another with --settings. mvn help:effective-settings shows what is wrong.");
        }
    }

    private static RemoteRepository central(Settings settings) {
        var mirrors = new DefaultMirrorSelector();
        settings.getMirrors()
                .forEach(mirror -> mirrors.add(
                        mirror.getId(),
                        mirror.getUrl(),
                        mirror.getLayout(),
                        false,
                        mirror.isBlocked(),
                        mirror.getMirrorOf(),
                        mirror.getMirrorOfLayouts()));
        RemoteRepository central = new RemoteRepository.Builder("central", "default", CENTRAL).build();
        RemoteRepository mirror = mirrors.getMirror(central);
        RemoteRepository chosen = mirror == null ? central : mirror;
        Server server = settings.getServer(chosen.getId());
        return new RemoteRepository.Builder(chosen)
                .setAuthentication(server == null ? null : login(server.getUsername(), server.getPassword()))
                .build();
    }

    /** A user and password in the URL are sent as such, and shown in no message. */
    private static RemoteRepository named(URI url) {
        String[] login = url.getUserInfo() == null ? null : url.getUserInfo().split(":", 2);
        return new RemoteRepository.Builder("named", "default", url.toString().replaceFirst("//[^/]*@", "//"))
                .setAuthentication(login == null ? null : login(login[0], login.length > 1 ? login[1] : ""))
                .build();
    }

    private static @Nullable Authentication login(@Nullable String user, @Nullable String password) {
        return new AuthenticationBuilder()
                .addUsername(user)
                .addPassword(password)
                .build();
    }
}
