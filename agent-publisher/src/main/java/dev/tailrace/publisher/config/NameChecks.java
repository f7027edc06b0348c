package dev.tailrace.publisher.config;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.text.Glob;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.format.powerexchange.PowerExchangeSettings;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds the names of tables and columns in the config against the source's own. */
public final class NameChecks {
    private final TableConfig tables;
    private final Section sourceSection;
    private final Section formatSection;
    private final Map<String, Section> sections;

    NameChecks(TableConfig tables, Sections file) {
        this.tables = tables;
        sourceSection = file.named("source");
        formatSection = file.named("format");
        sections = file.tables();
    }

    /** Finds sections that name no table, and names of columns that a table lacks. */
    public List<Finding> check(Source source, Survey survey, boolean firstStart) {
        var findings = new ArrayList<>(checkMissing(source, survey.names(), firstStart));
        if (firstStart) {
            findings.addAll(checkExclusions(survey.names()));
            findings.addAll(checkFormat(source, survey.names()));
        }
        for (TableName table : survey.names()) {
            try {
                if (tables.hasSection(table)) source.describe(table).ifPresent(tables::select);
            } catch (Fault e) {
                if (!e.needsPerson()) throw e;
                findings.add(blocker(e));
            }
        }
        return findings;
    }

    /**
     * Finds sections that name no table. After the first start only those that hide columns count, since their table
     * may be there under another name.
     */
    public List<Finding> checkMissing(Source source, List<TableName> known, boolean firstStart) {
        if (source instanceof HostedSource) return List.of();
        Set<String> names = names(known);
        var findings = new ArrayList<Finding>();
        sections.forEach((name, section) -> {
            if (names.contains(name)
                    || section.get(TableConfig.OPTIONAL)
                    || !(firstStart
                            || requireNonNull(tables.scope().tables().get(name)).hidesAnything())) return;
            if (exists(source, name)) return;
            Fault fault = section.error(
                    "there is no such table." + Text.didYouMean(name, names),
                    "Correct the name, or set optional=yes if the table is gone or yet to be made.");
            findings.add(blocker(fault));
        });
        return findings;
    }

    /**
     * Stands in for {@link #checkMissing} where the tables cannot be listed: halts on a new table with no section, if a
     * section that hides columns and has met no table so far may have been meant for it.
     */
    public void refuseIfMisnamed(Table table, List<TableName> known) {
        if (tables.hasSection(table.name())) return;
        Finding.requireNoBlocker(checkExclusions(List.of(table.name())));
        sections.forEach((name, section) -> {
            TableRules rules = requireNonNull(tables.scope().tables().get(name));
            if (!rules.hidesAnything()
                    || section.get(TableConfig.OPTIONAL)
                    || known.stream().anyMatch(met -> met.toString().equals(name))) return;
            boolean hidesItsColumn = table.columns().stream()
                    .map(Column::name)
                    .anyMatch(column -> rules.exclude().contains(column)
                            || rules.redact().contains(column)
                            || rules.hash().contains(column));
            // A list of the only columns to publish does not say which are secret, so the name has to tell.
            boolean hasItsName = !rules.include().isEmpty()
                    && !Text.didYouMean(
                                    name.substring(name.indexOf('.') + 1),
                                    List.of(table.name().table()))
                            .isEmpty();
            if (!hidesItsColumn && !hasItsName) return;
            throw section.error(
                    "no such table has been seen yet, and this section may be meant for " + table.name() + ".",
                    "Correct the name, or set optional=yes if it is right.");
        });
    }

    /** A key of {@code [format]} that names no table. Where the table has a section, that decides. */
    private List<Finding> checkFormat(Source source, List<TableName> known) {
        if (source instanceof HostedSource) return List.of();
        Set<String> names = names(known);
        var findings = new ArrayList<Finding>();
        PowerExchangeSettings.keysByTable(formatSection).forEach((name, entry) -> {
            if (entry.value().isEmpty() || names.contains(name) || sections.containsKey(name) || exists(source, name))
                return;
            findings.add(blocker(formatSection.error(
                    entry,
                    "there is no such table." + Text.didYouMean(name, names),
                    "Correct the name, or add [table " + name + "] with optional=yes if it is yet to be made.")));
        });
        return findings;
    }

    /** An exclusion that misses its table by the case of a letter would publish it. */
    private List<Finding> checkExclusions(List<TableName> captured) {
        var findings = new ArrayList<Finding>();
        for (Glob pattern : tables.scope().exclude()) {
            var folded = new Glob(pattern.pattern().toLowerCase(Locale.ROOT));
            captured.stream()
                    .map(TableName::toString)
                    .filter(name -> folded.matches(name.toLowerCase(Locale.ROOT)) && !sections.containsKey(name))
                    .findFirst()
                    .ifPresent(name -> {
                        Fault fault = sourceSection.error(
                                TableConfig.EXCLUDE,
                                pattern + " would leave out " + name + " but for the letter case.",
                                "Correct the case, or add an empty [table " + name + "] to publish it.");
                        findings.add(blocker(fault));
                    });
        }
        return findings;
    }

    private static boolean exists(Source source, String name) {
        return TableConfig.readings(name)
                .anyMatch(table -> source.describe(table).isPresent());
    }

    private static Set<String> names(List<TableName> tables) {
        return tables.stream().map(TableName::toString).collect(Collectors.toSet());
    }

    private static Finding blocker(Fault fault) {
        return Finding.blocker(fault.problem(), fault.repair());
    }
}
