package dev.tailrace.publisher.source.hosted;

import dev.tailrace.publisher.model.HostedSource;

/** The plug-in's side of {@code type=debezium}. */
public interface SourcePlugin {
    HostedSource connect(HostedConfig config);
}
