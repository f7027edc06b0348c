package dev.tailrace.publisher.migrate;

import dev.tailrace.control.Fault;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the command line says about a new config. It comes before anything that imported files say. */
public record Given(
        Optional<String> name,
        Optional<DatabaseUrl> url,
        Optional<String> user,
        Optional<Path> passwordFile,
        Optional<String> brokers,
        Optional<String> include) {

    /** Says how to reach the database. Each supplier is asked only if nothing else gives its answer. */
    public void writeSource(
            Draft draft,
            DatabaseUrl database,
            Supplier<Optional<String>> otherUser,
            Supplier<Optional<String>> otherPassword) {
        draft.set("source", "type", database.isMySql() ? "mysql" : "postgres");
        draft.set("source", "url", database.jdbc());
        String role = user.or(database::user)
                .or(otherUser)
                .orElseThrow(() -> Fault.halt("No database user is named.", "Add --user=ROLE."));
        draft.set(
                "source", "user", role, "Needs REPLICATION and SELECT; tailpub check prints any SQL that is missing.");
        writePassword(draft, () -> database.password().or(otherPassword));
    }

    void writePassword(Draft draft, Supplier<Optional<String>> otherPassword) {
        if (passwordFile.isPresent()) {
            draft.set(
                    "source",
                    "password_file",
                    passwordFile.get().toAbsolutePath().toString());
        } else {
            otherPassword.get().ifPresent(password -> draft.setSecret("source", "password", password));
        }
    }

    /** For a product whose files name no database that Tailrace could read. */
    void writeSource(Draft draft, String product) {
        DatabaseUrl database = url.orElseThrow(() -> Fault.halt(
                product + "'s files do not say where the database is.",
                "Add --url=postgresql://USER@HOST:PORT/DATABASE."));
        writeSource(draft, database, Optional::empty, Optional::empty);
    }

    public void writeBrokers(Draft draft, Optional<String> imported) {
        String servers = brokers.or(() -> imported)
                .orElseThrow(() -> Fault.halt("No Kafka broker is named.", "Add --brokers=HOST:PORT."));
        if (!Stream.of(servers.split(",", -1))
                .allMatch(server -> server.strip().matches("(\\w+://)?[^\\s/@]+:\\d{1,5}"))) {
            throw Fault.halt("The brokers are not a list of HOST:PORT.", "Write them as in kafka1:9092,kafka2:9092.");
        }
        draft.set("target", "bootstrap.servers", servers, "Any key with a dot goes to the Kafka client.");
    }
}
