package dev.tailrace.debezium;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import java.util.ArrayList;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/** Explains a connector's failures. One that is not known to need a person is retried. */
record Failures(HostedConfig config) {
    private static final String REFUSED = "Connection refused";
    private static final Pattern LOG_GONE = Pattern.compile(
            "no longer available on the server|ChangeStreamHistoryLost|ORA-01291|do not contain the offset scn|None of (the )?log files contain");
    private static final Pattern REJECTED = Pattern.compile(
            "(?i)authentication failed|Exception authenticating|requires authentication|login failed|password|authorization failure|ORA-01017|role \".*\" does not exist|permission denied|rights to|sufficient privileges");
    private static final Pattern UNREADABLE = Pattern.compile(
            "Error while processing event|Failed to properly convert|Error configuring|db history topic");

    Fault explain(Throwable failure) {
        if (failure instanceof Fault known) return known;
        var messages = new ArrayList<String>();
        boolean broken = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            broken |= cause instanceof LinkageError
                    || cause instanceof ClassNotFoundException
                    || cause instanceof NoSuchMethodException;
            String message =
                    cause.getMessage() == null && cause.getCause() == null ? cause.toString() : cause.getMessage();
            // Debezium wraps each failure in a remark on its own threads.
            if (message == null || (cause instanceof ConnectException && message.contains("change event producer")))
                continue;
            if (messages.stream().noneMatch(earlier -> earlier.contains(message))) messages.add(message);
        }
        String told = messages.isEmpty() ? failure.toString() : String.join(": ", messages);
        if (broken) {
            return Fault.halt(
                    "The connector " + config.label() + " lacks a class, or is not built on Debezium 3: "
                            + sentence(told),
                    "Install it again, or put the jar with that class in its folder.");
        }
        if (told.contains(REFUSED)) return cannotConnect(told);
        String problem = "The connector " + config.label() + " failed at " + config.address() + ": " + sentence(told);
        if (LOG_GONE.matcher(told).find()) return Gap.haltHosted(problem);
        if (UNREADABLE.matcher(told).find())
            return Fault.halt(
                    problem,
                    "Mend that. For a value that it cannot convert, set a mode such as decimal.handling.mode=string,"
                            + " or leave the column out with column.exclude.list=.");
        return isRejection(told)
                ? rejection(problem)
                : Fault.passing(problem, "Check the server. TAILRACE_DEBUG=1 shows the connector's own log.", failure);
    }

    Fault cannotConnect(String message) {
        String problem = "The connector " + config.label() + " cannot connect to " + config.address() + ": "
                + sentence(message.replaceFirst("^Unable to connect: ", ""));
        return isRejection(message)
                ? rejection(problem)
                : Fault.passing(
                        problem, "Check that the server is running, and that the address in [source] is right.", null);
    }

    /** Some drivers give advice on passwords whatever went wrong. */
    private static boolean isRejection(String message) {
        return REJECTED.matcher(message).find() && !message.contains(REFUSED);
    }

    private static Fault rejection(String problem) {
        return Fault.halt(problem, "Check user= and the password, and the user's rights.");
    }

    static String sentence(String message) {
        return message.replaceAll("://[^/@\\s]*@", "://")
                .replaceAll("\\s+", " ")
                .replaceFirst("[. ]*$", ".");
    }
}
