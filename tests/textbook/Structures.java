import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Stacks, queues and lists, with locks and without. */
final class Structures {
    interface Bag {
        void put(int item) throws InterruptedException;

        /** Null if it has nothing just now. */
        Integer take() throws InterruptedException;
    }

    static boolean test(String name) throws Exception {
        switch (name) {
            case "treiber-stack": return pass(2, new Treiber());
            case "michael-scott": return pass(2, new MichaelScott());
            case "two-lock-queue": return pass(2, new TwoLocks());
            case "ring-buffer": return pass(1, new Ring());
            case "bounded-buffer": return pass(2, new Bounded());
            case "copy-on-write": return pass(2, new Copying());
            default: return false;
        }
    }

    /** So many producers each put three items, and as many consumers take them. */
    static boolean pass(int pairs, Bag bag) throws Exception {
        Set<Integer> taken = ConcurrentHashMap.newKeySet();
        Textbook.together(2 * pairs, me -> {
            for (int i = 0; i < 3; i++) {
                if (me < pairs) {
                    bag.put(3 * me + i);
                } else {
                    Integer item;
                    while ((item = bag.take()) == null) Thread.yield();
                    taken.add(item);
                }
            }
        });
        assert taken.size() == 3 * pairs;
        return true;
    }

    static final class Node {
        int item;
        volatile Node next;

        Node(int item) { this.item = item; }
    }

    static final class Treiber implements Bag {
        final AtomicReference<Node> top = new AtomicReference<>();

        public void put(int item) {
            Node node = new Node(item);
            do node.next = top.get(); while (!top.compareAndSet(node.next, node));
        }

        public Integer take() {
            for (Node node; (node = top.get()) != null; ) {
                if (top.compareAndSet(node, node.next)) return node.item; // seeded: top.set(node.next); return node.item;
            }
            return null;
        }
    }

    static final class MichaelScott implements Bag {
        static final AtomicReferenceFieldUpdater<Node, Node> NEXT =
                AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");
        final AtomicReference<Node> head = new AtomicReference<>(new Node(-1)), tail = new AtomicReference<>(head.get());

        public void put(int item) {
            Node node = new Node(item);
            while (true) {
                Node last = tail.get(), next = last.next;
                if (next != null) {
                    tail.compareAndSet(last, next);
                } else if (NEXT.compareAndSet(last, null, node)) { // seeded: } else { last.next = node;
                    tail.compareAndSet(last, node);
                    return;
                }
            }
        }

        public Integer take() {
            while (true) {
                Node first = head.get(), next = first.next;
                if (next == null) return null;
                tail.compareAndSet(first, next);
                if (head.compareAndSet(first, next)) return next.item;
            }
        }
    }

    static final class TwoLocks implements Bag {
        final Object heads = new Object(), tails = new Object();
        Node head = new Node(-1), tail = head;

        public void put(int item) {
            synchronized (tails) { // seeded: {
                tail = tail.next = new Node(item);
            }
        }

        public Integer take() {
            synchronized (heads) {
                if (head.next == null) return null;
                head = head.next;
                return head.item;
            }
        }
    }

    static final class Ring implements Bag {
        final int[] slots = new int[2];
        volatile int read, written;

        public void put(int item) {
            while (written - read == slots.length) Thread.yield();
            slots[written % 2] = item; written++; // seeded: slots[written++ % 2] = item;
        }

        public Integer take() {
            if (read == written) return null;
            int item = slots[read % 2];
            read++;
            return item;
        }
    }

    static final class Bounded implements Bag {
        final Lock lock = new ReentrantLock();
        final Condition room = lock.newCondition(), any = lock.newCondition();
        final Deque<Integer> items = new ArrayDeque<>();

        public void put(int item) throws InterruptedException {
            lock.lock();
            while (items.size() == 1) room.await();
            items.add(item);
            any.signal();
            lock.unlock();
        }

        public Integer take() throws InterruptedException {
            lock.lock();
            try {
                while (items.isEmpty()) any.await(); // seeded: if (items.isEmpty()) any.await();
                room.signal();
                return items.remove();
            } finally {
                lock.unlock();
            }
        }
    }

    static final class Copying implements Bag {
        volatile int[] items = {};

        public synchronized void put(int item) { // seeded: public void put(int item) {
            int[] more = Arrays.copyOf(items, items.length + 1);
            more[more.length - 1] = item;
            items = more;
        }

        public Integer take() {
            if (items.length == 0) return null;
            synchronized (this) {
                int[] all = items;
                if (all.length == 0) return null;
                items = Arrays.copyOfRange(all, 1, all.length);
                return all[0];
            }
        }
    }
}
