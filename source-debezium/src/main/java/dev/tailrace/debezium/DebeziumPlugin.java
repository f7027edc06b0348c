package dev.tailrace.debezium;

import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import dev.tailrace.publisher.source.hosted.SourcePlugin;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import java.util.concurrent.Callable;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** One connector's classes, loaded once. */
public final class DebeziumPlugin implements SourcePlugin {
    private @Nullable SourceFields sourceFields;

    @Override
    public HostedSource connect(HostedConfig config) {
        return new DebeziumSource(config, () -> sourceFields(config));
    }

    /** Debezium finds its parts through the thread's class loader. */
    static <T> T call(Callable<T> call, Failures failures) {
        Thread thread = Thread.currentThread();
        ClassLoader earlier = thread.getContextClassLoader();
        thread.setContextClassLoader(DebeziumPlugin.class.getClassLoader());
        try {
            return call.call();
        } catch (Exception | LinkageError e) {
            throw failures.explain(e);
        } finally {
            thread.setContextClassLoader(earlier);
        }
    }

    static SourceConnector newConnector(HostedConfig config) throws ReflectiveOperationException {
        return Class.forName(config.className())
                .asSubclass(SourceConnector.class)
                .getConstructor()
                .newInstance();
    }

    /** By Debezium's convention, a connector's settings are a class of its name and {@code Config}. */
    private synchronized SourceFields sourceFields(HostedConfig config) {
        if (sourceFields == null) {
            sourceFields = call(
                    () -> {
                        CommonConnectorConfig own = Class.forName(config.className() + "Config")
                                .asSubclass(CommonConnectorConfig.class)
                                .getConstructor(Configuration.class)
                                .newInstance(Configuration.from(config.properties()));
                        return new SourceFields(
                                own.getConnectorName(),
                                config.database(),
                                own.getSourceInfoStructMaker().schema());
                    },
                    new Failures(config));
        }
        return sourceFields;
    }
}
