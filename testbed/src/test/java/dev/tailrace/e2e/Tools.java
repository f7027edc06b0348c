package dev.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Programs that do not come from Maven, and so may be missing. */
public final class Tools {
    private Tools() {}

    /** Finds the program on the PATH, or skips the test; under .ci/run, which installs it, fails instead. */
    public static Path require(String program) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        if (Boolean.parseBoolean(System.getenv("CI")))
            assertThat(found).as(program + " is on the PATH").isPresent();
        assumeTrue(found.isPresent(), program + " is not installed");
        return found.get();
    }
}
