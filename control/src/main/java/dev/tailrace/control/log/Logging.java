package dev.tailrace.control.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.tailrace.control.DurableFile;
import dev.tailrace.control.text.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sets up Logback in code, which is faster to start than XML: one line per event, on standard error or in the
 * {@link LogFile} that a daemon names in the environment. Libraries are silent, because the programs explain their
 * failures themselves; {@code TAILRACE_DEBUG=1} lets them speak.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String OURS = "dev.tailrace";
    private static final boolean DEBUG = System.getenv("TAILRACE_DEBUG") != null;
    private static final String FORMAT_VARIABLE = "TAILRACE_LOG_FORMAT";

    private static volatile LogFormat format =
            "json".equalsIgnoreCase(System.getenv(FORMAT_VARIABLE)) ? LogFormat.JSON : LogFormat.TEXT;

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        LogFile file = LogFile.fromEnvironment(System.getenv()).orElse(null);
        attach(context, new Lines(file, file == null));
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(DEBUG ? Level.INFO : Level.OFF);
        context.getLogger(OURS).setLevel(DEBUG ? Level.DEBUG : Level.INFO);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Sends this process's log to a file from now on. */
    public static void toFile(LogFile file, boolean alsoStandardError, org.slf4j.event.Level level) {
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        attach(context, new Lines(file, alsoStandardError));
        if (!DEBUG) context.getLogger(OURS).setLevel(Level.convertAnSLF4JLevel(level));
    }

    public static void use(LogFormat chosen) {
        format = chosen;
    }

    public static LogFormat format() {
        return format;
    }

    /** The variables that make a child process log to a file, in this process's format. */
    public static Map<String, String> environment(LogFile file) {
        var variables = new HashMap<>(file.environment());
        variables.put(FORMAT_VARIABLE, format.name());
        return variables;
    }

    private static void attach(LoggerContext context, Lines appender) {
        appender.setContext(context);
        appender.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
    }

    /** A line that cannot be written is counted and dropped: the work matters more than its log. */
    private static final class Lines extends AppenderBase<ILoggingEvent> {
        private final @Nullable LogFile file;
        private final boolean standardError;
        private long lost;
        private String lostBecause = "";

        Lines(@Nullable LogFile file, boolean standardError) {
            this.file = file;
            this.standardError = standardError;
        }

        @Override
        protected void append(ILoggingEvent event) {
            String thrown =
                    event.getThrowableProxy() == null ? null : ThrowableProxyUtil.asString(event.getThrowableProxy());
            Instant time = Instant.ofEpochMilli(event.getTimeStamp());
            String line = format.line(time, event.getLevel().toString(), event.getFormattedMessage(), thrown);
            if (standardError) System.err.writeBytes(line.getBytes(StandardCharsets.UTF_8));
            if (file == null) return;
            try {
                // The failed write may have left half a line.
                String gap = lost == 0
                        ? ""
                        : "\n" + format.line(time, "WARN", lost + " lines were lost: " + lostBecause, null);
                file.append(gap + line);
                lost = 0;
            } catch (IOException e) {
                lostBecause = Text.printable(DurableFile.explain(e));
                if (lost++ == 0) System.err.println("The log " + file.path() + " cannot be written: " + lostBecause);
            }
        }
    }
}
