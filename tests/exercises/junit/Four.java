import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.*;

import java.util.concurrent.*;
import org.junit.*;
import org.junit.rules.Timeout;

public class Four {
    private static int setUps;
    @Rule public final Timeout limit = Timeout.seconds(5);
    private Tally tally;
    private boolean spoilsTearDown;

    @BeforeClass public static void once() { setUps++; }

    @Before public void setUp() { tally = new Tally(); }

    @After public void tearDown() { assertFalse(spoilsTearDown); }

    @Test public void passedAfterSetUp() { assertThat(tally.add(setUps), is(1)); }

    @Test public void failedInTearDown() { spoilsTearDown = true; }

    @Test(expected = IllegalArgumentException.class) public void passedByThrowing() { tally.add(-1); }

    @Test(expected = IllegalArgumentException.class) public void failedToThrow() { tally.add(1); }

    @Test(timeout = 500) public void passedInTime() throws Exception { Thread.sleep(300); }

    @Test(timeout = 100) public void failedLate() throws Exception { Thread.sleep(300); }

    @Test public void failedTheRule() throws Exception { Thread.sleep(6000); }

    @Test(timeout = 1) public void passedComputing() { for (int i = 0; i < 2000; i++) tally.add(1); }

    @Test(timeout = 100) public void failedHanging() throws Exception { new CountDownLatch(1).await(); }

    @Test public void failedOnAnotherThread() throws Exception {
        Thread other = new Thread(() -> assertEquals(2, tally.add(1)), "other");
        other.start();
        other.join();
    }

    @Test public void passedThoughAThreadDiesAndAPoolIsLeft() throws Exception {
        Executors.newFixedThreadPool(1).submit(() -> tally.add(1)).get();
        Thread other = new Thread(() -> tally.add(-1));
        other.start();
        other.join();
    }

    @Test public void undecidedAssumption() { Assume.assumeTrue(false); }

    @Ignore @Test public void ignored() { fail(); }
}
