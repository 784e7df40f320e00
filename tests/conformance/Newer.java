import java.util.concurrent.*;

/** What JDK 21 adds. It prints the same in every legal schedule. */
public final class Newer {
    static final InheritableThreadLocal<String> GIFT = new InheritableThreadLocal<>();
    static int count;

    static void tell() {
        Thread me = Thread.currentThread();
        System.out.println(me.getName() + " " + me.isVirtual() + " " + me.isDaemon() + " " + GIFT.get());
    }

    static synchronized int bump() {
        return ++count;
    }

    public static void main(String[] args) throws Exception {
        GIFT.set("given");
        Thread.Builder builder = Thread.ofPlatform().name("player ", 1);
        builder.start(Newer::tell).join();
        builder.inheritInheritableThreadLocals(false).start(Newer::tell).join();
        Thread.ofPlatform().daemon().name("helper").start(Newer::tell).join();
        Thread.startVirtualThread(Newer::tell).join();
        CyclicBarrier all = new CyclicBarrier(3);
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 3; i++) {
                pool.submit(() -> all.await() + bump());
            }
        }
        System.out.println(count + " done");
    }
}
