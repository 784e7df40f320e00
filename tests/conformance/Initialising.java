import java.util.concurrent.Executors;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Prints when each class is initialised, and leaves its static fields changed for a later run. */
public final class Initialising {
    static final long CONSTANT = 7;
    static int runs;
    static double weight;
    static String last;
    static final ThreadLocal<Integer> MINE = ThreadLocal.withInitial(() -> 0);

    static int see(Object what) {
        System.out.println(what);
        return 1;
    }

    static class Parent {
        static int inherited = see("parent sees " + Child.own);
    }

    static class Child extends Parent {
        static int own = see("child") + 4;
    }

    static class Base {
        static int shared = see("base");
    }

    static class Unused extends Base {
        static int never = see("a subclass is not initialised for an inherited field");
    }

    static class Made {
        static int count = see("made");

        Made(int argument) {
            count += argument;
        }
    }

    static class Referred {
        static int count = see("referred");

        static int next() {
            return count++;
        }
    }

    static class Supplied {
        static int count = see("supplied");
    }

    static class Broken {
        static int value = 1 / (see("broken") - 1);
    }

    public static void main(String[] args) {
        see(runs++ + " " + weight++ + " " + last + " " + CONSTANT);
        last = "set";
        see(MINE.get());
        MINE.set(1);
        see(Child.own++ + " " + Unused.shared++);
        new Made(see("argument"));
        see(Made.count);
        IntSupplier referred = Referred::next;
        Supplier<Supplied> supplied = Supplied::new;
        see("nothing has been used yet");
        see(referred.getAsInt() + " " + (supplied.get() != null));
        try {
            see(Broken.value);
        } catch (ExceptionInInitializerError error) {
            see(error.getCause().getClass());
        }
        see(Executors.defaultThreadFactory().newThread(() -> {}).getName());
    }
}
