import java.util.*;
import java.util.concurrent.*;

/** Work that is shared out. */
final class Pools {
    static void test(String name) throws Exception {
        switch (name) {
            case "worker-pool": new Workers().test(); break;
            case "merge-sort": sort(); break;
            case "memoiser": memoise(); break;
            case "first-to-find": new Search().test(); break;
            default: throw new IllegalArgumentException(name);
        }
    }

    static final class Workers {
        final Deque<Runnable> jobs = new ArrayDeque<>();
        final int[] squares = new int[4];
        boolean isClosed;

        synchronized Runnable next() throws InterruptedException {
            while (jobs.isEmpty() && !isClosed) wait();
            return jobs.poll();
        }

        synchronized void submit(Runnable job) {
            jobs.add(job);
            notify();
        }

        synchronized void close() {
            isClosed = true;
            notifyAll(); // seeded:
        }

        void test() throws Exception {
            Textbook.together(3, me -> {
                if (me < 2) {
                    for (Runnable job; (job = next()) != null; ) job.run();
                    return;
                }
                for (int n : List.of(0, 1, 2, 3)) submit(() -> squares[n] = n * n);
                close();
            });
            assert Arrays.stream(squares).sum() == 14;
        }
    }

    static final class Sort extends RecursiveAction {
        final int[] all;
        final int from, to;

        Sort(int[] all, int from, int to) {
            this.all = all;
            this.from = from;
            this.to = to;
        }

        @Override
        protected void compute() {
            if (to - from > 2) {
                Sort left = new Sort(all, from, (from + to) / 2), right = new Sort(all, left.to, to);
                invokeAll(left, right); // seeded: left.fork(); right.invoke();
            }
            int[] part = Arrays.copyOfRange(all, from, to);
            Arrays.sort(part);
            for (int i = 0; i < part.length; i++) all[from + i] = part[i];
        }
    }

    static void sort() {
        int[] all = {7, 3, 5, 1, 6, 0, 4, 2};
        new ForkJoinPool(3).invoke(new Sort(all, 0, all.length));
        assert Arrays.equals(all, new int[] {0, 1, 2, 3, 4, 5, 6, 7});
    }

    static void memoise() throws Exception {
        Map<Integer, Future<Integer>> known = new ConcurrentHashMap<>(); // seeded: Map<Integer, Future<Integer>> known = new HashMap<>();
        Textbook.together(3, me -> {
            FutureTask<Integer> mine = new FutureTask<>(() -> me % 2 + 10);
            if (known.putIfAbsent(me % 2, mine) == null) mine.run();
            assert known.get(me % 2).get() == me % 2 + 10;
        });
    }

    static final class Search {
        final int[] all = {1, 7, 2, 7, 3, 7};
        volatile boolean isFound;
        int tried;

        void test() throws Exception {
            Textbook.together(3, me -> {
                for (int at = 2 * me; at < 2 * me + 2; at++) {
                    if (isFound) return;
                    synchronized (this) { tried++; } // seeded: tried++;
                    if (all[at] == 7) isFound = true;
                }
            });
            assert isFound;
        }
    }
}
