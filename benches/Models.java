import java.util.concurrent.atomic.AtomicInteger;

/** The models of `search.rs`, in Java. The argument names one. */
public final class Models {
    interface Job {
        void run() throws InterruptedException;
    }

    static final class Cell {
        int value;
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "counter":
                counter(3, 2);
                break;
            case "large":
                counter(8, 50);
                break;
            case "compare-and-set":
                compareAndSet();
                break;
            case "buffer":
                buffer();
                break;
            case "philosophers":
                philosophers(true);
                break;
            case "deadlock":
                philosophers(false);
                break;
            default:
                bank();
        }
    }

    static void together(Job... jobs) throws InterruptedException {
        Thread[] threads = new Thread[jobs.length];
        for (int i = 0; i < jobs.length; i++) {
            Job job = jobs[i];
            threads[i] = new Thread(() -> {
                try {
                    job.run();
                } catch (InterruptedException never) {
                    throw new IllegalStateException(never);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void counter(int threads, int times) throws InterruptedException {
        Cell count = new Cell();
        Job[] jobs = new Job[threads];
        java.util.Arrays.fill(jobs, (Job) () -> {
            for (int i = 0; i < times; i++) {
                synchronized (count) {
                    count.value++;
                }
            }
        });
        together(jobs);
        assert count.value == threads * times;
    }

    static void compareAndSet() throws InterruptedException {
        AtomicInteger count = new AtomicInteger();
        Job add = () -> {
            int seen;
            do {
                seen = count.get();
            } while (!count.compareAndSet(seen, seen + 1));
        };
        together(add, add);
        assert count.get() == 2;
    }

    /** Waits until the slot holds one value, and leaves the other in it. */
    static void swap(Cell slot, int from, int to) throws InterruptedException {
        synchronized (slot) {
            while (slot.value != from) {
                slot.wait();
            }
            slot.value = to;
            slot.notifyAll();
        }
    }

    static void buffer() throws InterruptedException {
        Cell slot = new Cell();
        together(() -> swap(slot, 0, 1), () -> swap(slot, 0, 1), () -> {
            swap(slot, 1, 0);
            swap(slot, 1, 0);
        });
    }

    /** Holds both cells, the first outermost, and moves an amount from one to the other. */
    static void move(Cell from, Cell to, int amount) {
        synchronized (from) {
            synchronized (to) {
                from.value -= amount;
                to.value += amount;
            }
        }
    }

    static void philosophers(boolean isOrdered) throws InterruptedException {
        Cell a = new Cell();
        Cell b = new Cell();
        Cell c = new Cell();
        together(() -> move(a, b, 0), () -> move(b, c, 0),
                () -> move(isOrdered ? a : c, isOrdered ? c : a, 0));
    }

    static void bank() throws InterruptedException {
        Cell a = new Cell();
        Cell b = new Cell();
        together(() -> move(a, b, 1), () -> move(a, b, -2), () -> {
            synchronized (a) {
                synchronized (b) {
                    assert a.value + b.value == 0;
                }
            }
        });
    }
}
