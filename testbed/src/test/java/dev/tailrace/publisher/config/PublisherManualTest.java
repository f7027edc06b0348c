package dev.tailrace.publisher.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Manual;
import dev.tailrace.publisher.Tailpub;
import dev.tailrace.publisher.format.FormatConfig;
import java.util.ArrayList;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

/** Holds the manual's tables against the declarations. */
class PublisherManualTest {
    @Test
    void thePublishersPageListsEachKeyWithItsDefaultAndNoOther() {
        var tableOnly = new ArrayList<>(PublisherConfig.tableSettings(TargetType.KAFKA));
        tableOnly.removeAll(PublisherConfig.targetSettings(TargetType.KAFKA));

        keys("publisher.md", "### Before the first section").assertLists(PublisherConfig.GLOBAL_SETTINGS);
        keys("publisher.md", "### [table SCHEMA.TABLE]").assertLists(tableOnly);
    }

    @ParameterizedTest
    @EnumSource
    void soDoesEachSources(SourceType type) {
        if (type == SourceType.POSTGRES) {
            keys("publisher.md", "### [source]").assertLists(PublisherConfig.sourceSettings(type));
        } else {
            Manual.tables(Manual.page(type.name().toLowerCase(Locale.ROOT) + ".md"), "Key")
                    .assertLists(type.settings());
        }
    }

    @ParameterizedTest
    @EnumSource
    void soDoesEachTargets(TargetType type) {
        Manual manual = switch (type) {
            case KAFKA -> keys("publisher.md", "### [target]");
            case FILE -> keys("files.md", "# Files and standard output");
        };
        var settings = new ArrayList<>(PublisherConfig.targetSettings(type));
        if (type != TargetType.KAFKA) settings.removeIf(setting -> setting.key().equals("type"));

        manual.assertLists(settings);
    }

    @Test
    void soDoesTheFormats() {
        Manual.tables(Manual.page("messages.md"), "Key")
                .besides("table_name.SCHEMA.TABLE")
                .computing("decimals", "transaction_topic", "registry_ca_file")
                .assertLists(FormatConfig.SETTINGS);
    }

    @Test
    void everyCommandIsListedWithItsOptionsOrThePageThatHasThem() {
        String manual = Manual.page("publisher.md");
        for (CommandLine command :
                new CommandLine(new Tailpub()).getSubcommands().values()) {
            if (command.getCommandSpec().usageMessage().hidden()) continue;
            String row = manual.lines()
                    .filter(line -> line.startsWith("| `tailpub " + command.getCommandName()))
                    .findFirst()
                    .orElse("");
            assertThat(row).as(command.getCommandName()).isNotEmpty();
            if (row.contains(".md)")) continue;
            for (var option : command.getCommandSpec().options()) {
                if (!option.usageHelp() && !option.versionHelp())
                    assertThat(manual).contains("`" + option.longestName());
            }
        }
    }

    private static Manual keys(String page, String heading) {
        return Manual.tables(Manual.section(page, heading), "Key");
    }
}
