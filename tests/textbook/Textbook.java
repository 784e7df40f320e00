import java.util.ArrayList;
import java.util.List;

/**
 * Tests the algorithm that the argument names. Each is correct as it stands. A comment that begins
 * with "seeded:" gives the line that a test puts in place of its own, to plant one mistake.
 */
public final class Textbook {
    interface Job {
        void run(int me) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        if (!Locks.test(args[0]) && !Meetings.test(args[0]) && !Structures.test(args[0])) {
            Pools.test(args[0]);
        }
    }

    static void together(int count, Job job) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int me = i;
            threads.add(new Thread(() -> {
                try {
                    job.run(me);
                } catch (Exception thrown) {
                    throw new IllegalStateException(thrown);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
