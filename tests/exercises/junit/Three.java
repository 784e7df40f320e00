public class Three extends junit.framework.TestCase {
    private Tally tally;

    @Override protected void setUp() { tally = new Tally(); }

    public void testPassed() { assertEquals(1, tally.add(1)); }

    public void testFailed() { assertEquals(2, tally.add(1)); }
}
