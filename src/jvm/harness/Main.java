package cardring.harness;

import cardring.library.Subject;
import cardring.library.Tests;
import java.io.PrintStream;
import java.util.Arrays;

/**
 * Starts a class that has no main method. The arguments are a command, the class, and the rest.
 *
 * <p>Only this part of the harness is rewritten, so only what it does is a step of the run.
 */
public final class Main {
    private static final String MARK = "cardring: ";

    private Main() {}

    public static void main(String[] args) throws Throwable {
        PrintStream out = System.out;
        // JUnit reads static fields by reflection, which the scheduler does not take for a use.
        Class.forName(args[1].split("\\$")[0]);
        Class<?> type = Class.forName(args[1]);
        String[] rest = Arrays.copyOfRange(args, 2, args.length);
        if (args[0].equals("main")) {
            Subject.main(type, rest);
            return;
        } else if (args[0].equals("test")) {
            out.println("\n" + MARK + test(Tests.of(rest[0]), type, rest[1]));
        } else if (args[0].equals("members")) {
            out.println(Subject.members(type, MARK));
        } else {
            play(new Subject(type, rest));
        }
        // As under JUnit, threads that are left over do not keep the run going.
        Runtime.getRuntime().halt(0);
    }

    private static String test(Tests tests, Class<?> type, String method) {
        try {
            tests.run(type, method);
        } catch (Throwable failure) {
            Thread me = Thread.currentThread();
            Thread.setDefaultUncaughtExceptionHandler(null);
            me.getThreadGroup().uncaughtException(me, failure);
        }
        return tests.verdict();
    }

    /** The main thread makes the calls that come before the other threads', and those after. */
    private static void play(Subject subject) throws InterruptedException {
        make(subject, 0, 0);
        long began = subject.isSerial() ? System.nanoTime() : 0;
        for (int number = 1; number <= subject.threads(); number++) {
            int part = number;
            subject.keep(new Thread(() -> make(subject, part, began), Subject.name(part))).start();
        }
        for (int number = 1; number <= subject.threads(); number++) {
            subject.thread(number).join();
        }
        make(subject, subject.threads() + 1, began);
    }

    /** Text that is put together goes into the history, and orders nothing as a print would. */
    private static void make(Subject subject, int part, long began) {
        for (int nth = 0; nth < subject.count(part); nth++) {
            Subject.Call call = subject.call(part, nth);
            try {
                if (call.due() > 0) {
                    long nanos = began + call.due() - System.nanoTime();
                    Thread.sleep(Math.max(0, nanos / 1_000_000));
                }
                MARK.concat(call.begins());
                MARK.concat(call.returns());
            } catch (Throwable thrown) {
                MARK.concat(call.threw(thrown));
            }
        }
    }
}
