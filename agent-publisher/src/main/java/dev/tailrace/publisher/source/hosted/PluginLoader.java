package dev.tailrace.publisher.source.hosted;

import dev.tailrace.control.Fault;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Loads a plug-in's jars apart from the publisher's libraries. The two share only our own classes and the log. */
final class PluginLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    PluginLoader(List<Path> jars) throws IOException {
        super("plug-in", urls(jars), getPlatformClassLoader());
    }

    /** The jars directly in a folder, which need not exist. */
    static List<Path> jarsIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    <T> T instantiate(String className, Class<T> type) {
        try {
            return loadClass(className).asSubclass(type).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw Fault.halt("This installation lacks a working " + className + ".", "Unpack Tailrace again.");
        }
    }

    boolean has(String className) {
        return findResource(className.replace('.', '/') + ".class") != null;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean shared = name.startsWith("org.slf4j.")
                || name.startsWith("dev.tailrace.publisher.")
                || name.startsWith("dev.tailrace.control.");
        return shared ? PluginLoader.class.getClassLoader().loadClass(name) : super.loadClass(name, resolve);
    }

    private static URL[] urls(List<Path> jars) throws IOException {
        var urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) urls[i] = jars.get(i).toUri().toURL();
        return urls;
    }
}
