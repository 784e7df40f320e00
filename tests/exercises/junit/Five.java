import static org.junit.jupiter.api.Assertions.*;

import java.time.Duration;
import java.util.concurrent.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class Five {
    private final Tally tally = new Tally();

    static IntStream amounts() { return IntStream.of(1, 2); }

    @BeforeEach void slowSetUp() throws Exception { Thread.sleep(1000); }

    @ParameterizedTest @MethodSource("amounts") void passedEachRow(int n) { assertEquals(n, tally.add(n)); }

    @ParameterizedTest(name = "adding {0} gives {1}") @CsvSource({"1, 1", "2, 5"})
    void failedSecondRow(int n, int sum) { assertEquals(sum, tally.add(n)); }

    @ParameterizedTest @CsvFileSource(resources = "/sums.csv")
    void passedFromAFile(int n, int sum) { assertEquals(sum, tally.add(n)); }

    @RepeatedTest(3) void failedLastRepetition(RepetitionInfo it) { assertTrue(it.getCurrentRepetition() < 3); }

    @Test @Timeout(value = 100, unit = TimeUnit.MILLISECONDS) void passedInTime() {}

    @Test @Timeout(1) void failedLate() throws Exception { Thread.sleep(2000); }

    @Test void passedByBlocking() {
        Duration limit = Duration.ofMillis(50);
        assertThrows(AssertionError.class, () -> assertTimeoutPreemptively(limit, () -> Thread.sleep(5000)));
    }

    @Test void failedInATask() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> assertEquals(2, tally.add(1)));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }

    @Test void failedAsAThreadSometimesDies() throws Exception {
        Thread other = new Thread(() -> tally.add(-tally.add(0)));
        other.start();
        Thread.yield();
        tally.add(1);
        other.join();
    }

    @Test void passedWithAShortLimit() throws Exception {
        Thread other = new Thread(() -> tally.add(1));
        other.start();
        other.join(10);
        assertEquals(1, tally.add(0));
    }

    @Test void passedOnRealThreads() { assertEquals(0, Tally.class.getDeclaredMethods()[0].getModifiers() & 1); }

    @TestFactory Stream<DynamicTest> passedDynamically() {
        return amounts().mapToObj(n -> DynamicTest.dynamicTest("add", () -> assertTrue(tally.add(n) >= n)));
    }

    @Nested class Inner {
        @Test void passedNested() { assertAll(() -> assertThrows(RuntimeException.class, () -> tally.add(-1))); }
    }
}
