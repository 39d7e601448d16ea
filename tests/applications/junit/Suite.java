import static org.junit.jupiter.api.Assertions.*;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

@TestMethodOrder(MethodOrderer.MethodName.class)
public class Suite {
    List<String> missing;

    @ParameterizedTest
    @CsvSource({"1, 2, 3", "20, 22, 42", "2, 2, 5"})
    void adds(int first, int second, long sum) {
        assertEquals(sum, first + second);
    }

    @ParameterizedTest
    @EnumSource
    void converts(TimeUnit unit) {
        assertTrue(unit.toNanos(1) > 0);
    }

    @TestFactory
    Stream<DynamicTest> squares() {
        return IntStream.range(0, 300).mapToObj(n -> DynamicTest.dynamicTest("square of " + n,
                () -> assertEquals(n, (int) Math.sqrt(n * n))));
    }

    @Test
    void writes(@TempDir Path folder) throws Exception {
        assertEquals("text", Files.readString(Files.writeString(folder.resolve("file"), "text")));
    }

    @Test
    void failsOnNull() {
        assertEquals(0, missing.size());
    }

    @Test
    void failsInTime() {
        assertTimeoutPreemptively(Duration.ofMillis(20), () -> new CountDownLatch(1).await());
    }

    @Nested
    class Recursion {
        int descend(int depth) {
            return descend(depth + 1) + 1;
        }

        @RepeatedTest(2)
        void overflows() {
            assertThrows(StackOverflowError.class, () -> descend(0));
        }
    }

    public static void main(String[] arguments) {
        TestExecutionListener printer = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                System.out.println(test.getDisplayName() + ": " + result);
            }
        };
        LauncherFactory.create().execute(
                LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Suite.class)).build(), printer);
    }
}
