package dev.tailrace.debezium.install;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.source.hosted.Fetcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.repository.internal.MavenRepositorySystemUtils;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.repository.LocalRepository;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.repository.RepositoryPolicy;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.supplier.RepositorySystemSupplier;
import org.eclipse.aether.transfer.ChecksumFailureException;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;

/** Fetches with Maven's resolver, from the one repository that was named and from none that a POM names. */
public final class MavenFetcher implements Fetcher {
    /** Licensed drivers; then what serves only Kafka Connect, its log, or Oracle's buffers outside the heap. */
    private static final List<String> LEFT_OUT = List.of(
            "com.ibm.informix:*",
            "com.ibm.db2:*",
            "com.oracle.database.jdbc:*",
            "com.oracle.database.nls:*",
            "com.oracle.database.xml:*",
            "org.apache.kafka:connect-runtime",
            "org.slf4j:*",
            "org.infinispan:*",
            "org.infinispan.protostream:*",
            "org.ehcache:*");

    @Override
    public void fetch(Repository from, String connector, List<String> extras, Path folder, Path scratch)
            throws IOException {
        RemoteRepository remote = MavenSettings.repository(from);
        fetch(remote, List.of(connector), LEFT_OUT, folder, scratch);
        if (!extras.isEmpty()) fetch(remote, extras, List.of("*:*"), folder, scratch);
    }

    private static void fetch(
            RemoteRepository remote, List<String> artifacts, List<String> leftOut, Path folder, Path scratch)
            throws IOException {
        List<Exclusion> exclusions = leftOut.stream()
                .map(name -> name.split(":", 2))
                .map(parts -> new Exclusion(parts[0], parts[1], "*", "*"))
                .toList();
        var request = new CollectRequest();
        artifacts.forEach(
                name -> request.addDependency(new Dependency(new DefaultArtifact(name), "runtime", false, exclusions)));
        request.addRepository(remote);
        RepositorySystem system = new RepositorySystemSupplier().get();
        try {
            for (ArtifactResult result : system.resolveDependencies(
                            session(system, scratch), new DependencyRequest(request, null))
                    .getArtifactResults()) {
                Artifact artifact = result.getArtifact();
                if (artifact.getExtension().equals("jar"))
                    Files.copy(
                            artifact.getFile().toPath(),
                            folder.resolve(artifact.getFile().getName()));
            }
        } catch (RepositoryException e) {
            throw explain(e, String.join(", ", artifacts), remote.getUrl());
        } finally {
            system.shutdown();
        }
    }

    private static DefaultRepositorySystemSession session(RepositorySystem system, Path scratch) {
        DefaultRepositorySystemSession session = MavenRepositorySystemUtils.newSession();
        session.setLocalRepositoryManager(system.newLocalRepositoryManager(
                session, new LocalRepository(scratch.resolve("repository").toFile())));
        session.setChecksumPolicy(RepositoryPolicy.CHECKSUM_POLICY_FAIL);
        session.setIgnoreArtifactDescriptorRepositories(true);
        // By default a missing POM would pass for one with no dependencies.
        session.setArtifactDescriptorPolicy(new SimpleArtifactDescriptorPolicy(false, false));
        session.setSystemProperties(System.getProperties());
        session.setConfigProperty("aether.connector.http.useSystemProperties", true);
        session.setConfigProperty("aether.dependencyCollector.impl", "bf");
        return session;
    }

    private static Fault explain(RepositoryException failure, String wanted, String repository) {
        Throwable cause = failure;
        String transfer = "";
        while (cause.getCause() != null) {
            if (cause.getCause() instanceof ChecksumFailureException) transfer = cause.getMessage();
            cause = cause.getCause();
        }
        String problem = "Could not fetch " + wanted + " from " + repository + ": ";
        return cause instanceof ChecksumFailureException
                ? Fault.halt(
                        problem + transfer + ".",
                        "Nothing was installed. Try again, or name another repository with --repository.")
                : Fault.passing(
                        problem + cause.getMessage() + ".",
                        "Nothing was installed. Check the network, or name a mirror with --repository.",
                        failure);
    }
}
