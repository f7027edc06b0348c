package dev.tailrace.publisher.source.hosted;

import dev.tailrace.publisher.model.Scope;
import java.util.List;
import java.util.Map;

/**
 * What the plug-in needs to run a connector.
 *
 * @param label what messages call the connector
 * @param properties the connector's own settings
 * @param givenKeys those of them that the config spells out
 * @param address where the server is, for messages
 * @param database empty for a connector that reads all of a server's
 */
public record HostedConfig(
        KnownConnector kind,
        String label,
        String className,
        Map<String, String> properties,
        List<String> givenKeys,
        String address,
        String database,
        String identity,
        Scope scope) {}
