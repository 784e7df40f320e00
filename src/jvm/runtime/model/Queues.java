package cardring.model;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.lang.reflect.Method;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Stands in for the methods of blocking queues that block. The queues themselves are the JDK's. */
public final class Queues {
    /** The methods that the stand-ins replace or call, which must therefore be the JDK's. */
    private static final Pattern RELIED_ON =
            Pattern.compile("(take|put|poll|offer)(First|Last)?|addFirst|isEmpty|size|remainingCapacity");

    private Queues() {}

    public static <E> E take(BlockingQueue<E> queue) throws InterruptedException {
        return poll(queue, Task.NEVER, TimeUnit.NANOSECONDS);
    }

    public static <E> E poll(BlockingQueue<E> queue, long time, TimeUnit unit) throws InterruptedException {
        return awaitElement(queue, unit.toNanos(time)) ? queue.poll() : null;
    }

    public static <E> void put(BlockingQueue<E> queue, E element) throws InterruptedException {
        offer(queue, element, Task.NEVER, TimeUnit.NANOSECONDS);
    }

    public static <E> boolean offer(BlockingQueue<E> queue, E element, long time, TimeUnit unit)
            throws InterruptedException {
        return awaitRoom(queue, unit.toNanos(time)) && queue.offer(element);
    }

    public static <E> E takeFirst(BlockingDeque<E> deque) throws InterruptedException {
        return take(deque);
    }

    public static <E> E takeLast(BlockingDeque<E> deque) throws InterruptedException {
        return awaitElement(deque, Task.NEVER) ? deque.pollLast() : null;
    }

    public static <E> E pollFirst(BlockingDeque<E> deque, long time, TimeUnit unit) throws InterruptedException {
        return poll(deque, time, unit);
    }

    public static <E> void putLast(BlockingDeque<E> deque, E element) throws InterruptedException {
        put(deque, element);
    }

    public static <E> void putFirst(BlockingDeque<E> deque, E element) throws InterruptedException {
        awaitRoom(deque, Task.NEVER);
        deque.addFirst(element);
    }

    private static boolean awaitElement(BlockingQueue<?> queue, long nanos) throws InterruptedException {
        Task me = enter(queue, !(queue instanceof BlockingDeque));
        return moved(me.await(Reason.ELEMENT, queue, () -> !queue.isEmpty(), nanos));
    }

    private static boolean awaitRoom(BlockingQueue<?> queue, long nanos) throws InterruptedException {
        Task me = enter(queue, !(queue instanceof BlockingDeque || queue instanceof PriorityBlockingQueue));
        return moved(me.await(Reason.ROOM, queue, () -> queue.remainingCapacity() > 0, nanos));
    }

    /** Some of the JDK's queues look at the interrupt flag even when they need not wait. */
    private static Task enter(BlockingQueue<?> queue, boolean checksInterrupt) throws InterruptedException {
        Task me = Task.current();
        for (Class<?> own = queue.getClass(); own.getClassLoader() != null; own = own.getSuperclass()) {
            for (Method method : own.getDeclaredMethods()) {
                if (RELIED_ON.matcher(method.getName()).matches()) {
                    throw me.scheduler.unsupported("it overrides the methods of a blocking queue");
                }
            }
        }
        if (checksInterrupt) {
            me.checkInterrupt();
        }
        return me;
    }

    private static boolean moved(boolean ready) {
        if (ready) {
            Task.current().worked();
        }
        return ready;
    }
}
