package dev.tailrace.debezium;

import dev.tailrace.control.Fault;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** A connector's verdict on its settings. It reports a failure to connect as if that were a wrong setting. */
final class Validation {
    private static final Pattern UNREACHABLE =
            Pattern.compile("(?i)unable to connect|error while validating|timed out|connection validation");

    private final HostedConfig config;
    private List<ConfigValue> values = List.of();
    private final List<Finding> rejections = new ArrayList<>();
    private @Nullable Fault unconnected;

    Validation(HostedConfig config) {
        this.config = config;
        var properties = new HashMap<>(config.properties());
        properties.put("schema.history.internal", KeptHistory.class.getName());
        var failures = new Failures(config);
        try {
            values = DebeziumPlugin.call(
                    () -> DebeziumPlugin.newConnector(config)
                            .validate(properties)
                            .configValues(),
                    failures);
        } catch (Fault e) {
            if (e.needsPerson()) throw e;
            unconnected = e;
        }
        for (ConfigValue value : values) {
            for (String message : value.errorMessages()) {
                if (UNREACHABLE.matcher(message).find()) unconnected = failures.cannotConnect(message);
                else
                    rejections.add(Finding.blocker(
                            "The connector " + config.label() + " rejects " + value.name() + ": "
                                    + Failures.sentence(message),
                            "Mend that in [source], or on the server."));
            }
        }
    }

    List<Finding> rejections() {
        return rejections;
    }

    void requireConnection() {
        if (unconnected != null) throw unconnected;
    }

    /** A connector ignores a key that it does not know. Those for its driver it does not declare either. */
    List<Finding> doubtfulKeys() {
        List<String> declared = values.stream().map(ConfigValue::name).toList();
        var findings = new ArrayList<Finding>();
        for (String key : config.givenKeys()) {
            String meant = declared.contains(key) || key.matches("(database|driver)\\..*")
                    ? ""
                    : Text.didYouMean(key, declared).strip();
            if (!meant.isEmpty())
                findings.add(Finding.advice("The connector does not declare the key " + key + ".", meant));
        }
        return findings;
    }
}
