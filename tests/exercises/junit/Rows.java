import static org.junit.Assert.*;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class Rows {
    @Parameterized.Parameter public int n;

    @Parameterized.Parameters public static Object[] rows() { return new Object[] {1, 2}; }

    @Test public void passedEachRow() { assertEquals(n, new Tally().add(n)); }

    @Test public void failedOneRow() { assertEquals(1, new Tally().add(n)); }
}
