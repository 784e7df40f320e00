import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/** A right solution: two semaphores round a thread-safe queue. */
final class BoundedBuffer {
    private final Queue<Integer> items = new ConcurrentLinkedQueue<>();
    private final Semaphore full = new Semaphore(0);
    private final Semaphore empty;

    BoundedBuffer(int capacity) {
        empty = new Semaphore(capacity);
    }

    void put(int item) throws InterruptedException {
        empty.acquire();
        items.add(item);
        full.release();
    }

    int take() throws InterruptedException {
        full.acquire();
        int item = items.remove();
        empty.release();
        return item;
    }
}
