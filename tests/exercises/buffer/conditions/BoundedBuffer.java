import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A right solution: a circular array, a lock and two conditions. */
final class BoundedBuffer {
    private final Lock lock = new ReentrantLock();
    private final Condition hasRoom = lock.newCondition();
    private final Condition hasItems = lock.newCondition();
    private final int[] slots;
    private int first;
    private int count;

    BoundedBuffer(int capacity) {
        slots = new int[capacity];
    }

    void put(int item) {
        lock.lock();
        try {
            while (count == slots.length) {
                hasRoom.awaitUninterruptibly();
            }
            slots[(first + count++) % slots.length] = item;
            hasItems.signal();
        } finally {
            lock.unlock();
        }
    }

    int take() {
        lock.lock();
        try {
            while (count == 0) {
                hasItems.awaitUninterruptibly();
            }
            int item = slots[first];
            first = (first + 1) % slots.length;
            count--;
            hasRoom.signal();
            return item;
        } finally {
            lock.unlock();
        }
    }
}
