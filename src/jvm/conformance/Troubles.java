import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.Timer;

/** Programs whose ending the scheduler must get exactly right. The argument says which. */
public final class Troubles {
    private static boolean done;
    private static int runs;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        List<Integer> list = new ArrayList<>();
        switch (args[0]) {
            case "deadlock":
                synchronized (lock) {
                    start(() -> {
                        synchronized (lock) { // wants the lock
                            done = true;
                        }
                    }).join();
                }
                break;
            case "livelock":
                start(() -> {
                    while (!done) { // spins
                        done = new HashSet<>(list).add(1) && !list.isEmpty();
                    }
                });
                while (!done) {
                    Thread.sleep(10);
                }
                break;
            case "slow":
                start(() -> {
                    while (!done) {
                        Thread.yield();
                    }
                });
                Thread.sleep(300_000);
                done = true;
                break;
            case "swallows":
                Thread daemon = new Thread(Troubles::swallowEverything);
                daemon.setDaemon(true);
                daemon.start();
                Thread.sleep(1);
                break;
            case "crash":
                start(() -> list.remove(0)); // throws
                break;
            case "race":
                start(() -> list.add(1));
                list.add(2);
                break;
            case "ordered":
                list.add(1);
                start(() -> list.add(2)).join();
                list.add(3);
                break;
            case "asks":
                System.out.print("name? ");
                System.out.print(new Scanner(System.in).nextLine() + new Scanner(System.in).nextLine());
                break;
            case "polls":
                System.out.print("name? ");
                while (System.in.available() == 0) {
                    Thread.sleep(10);
                }
                System.out.print(new Scanner(System.in).nextLine());
                break;
            case "wordy":
                for (int i = 0; i < 20_000; i++) {
                    System.out.println("line " + i);
                }
                break;
            case "babbles":
                while (!done) {
                    System.out.println("line " + runs++);
                }
                break;
            case "varies":
                Set<Object> set = new HashSet<>(List.of(lock, new int[0], Thread.currentThread(), Thread.State.NEW));
                System.out.print(runs++ + " " + set + Math.random() + new Thread().getName() + System.nanoTime());
                break;
            case "counts":
                for (long i = 0; i < 10_000_000; i++) {
                    runs += done ? 1 : 0;
                }
                break;
            default:
                try {
                    new Timer(); // is not modelled
                } catch (Throwable anything) {
                    System.out.print("caught");
                }
        }
    }

    private static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    private static void swallowEverything() {
        while (true) {
            try {
                Thread.sleep(1_000);
            } catch (Throwable anything) {
                done = false;
            }
        }
    }
}
