package cardring.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The facts of one run that are text, and so go beside its {@link History} and not in it. */
public final class Report {
    /** The name of the program's class loader, by which its frames are told from the library's. */
    public static final String PROGRAM = "program";
    /** What the names of the JDK's classes begin with, in the copies that the program is given. */
    public static final String BORROWED = "cardring.java.";

    private static final int MAX_LISTED = 8;
    private static final int MAX_MESSAGE = 300;

    /** Every task that was started, in that order. */
    final List<Task> tasks = new ArrayList<>();
    /** For each exception that was kept, its future until that is asked, and otherwise null. */
    final List<Object> unasked = new ArrayList<>();
    final Output output = new Output();
    final CountDownLatch published = new CountDownLatch(1);

    private final History history;
    private final List<Json> delays = new ArrayList<>();
    private final List<Json> crashes = new ArrayList<>();
    private final List<Json> kept = new ArrayList<>();
    private final Json json = new Json();
    private Json exit;
    private Json refusal;

    Report(History history) {
        this.history = history;
    }

    /** Whether the class is the program's, and neither the JDK's nor a copy of one of those. */
    public static boolean isOwn(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader != null && PROGRAM.equals(loader.getName())
                && !type.getName().startsWith("cardring.");
    }

    void delayed(Delay delay) {
        delays.add(new Json().put("delay", delay.toJson()).put("event", history.events));
    }

    void refuse(String why, int site) {
        refusal = new Json().put("why", why).put("site", site);
    }

    void crash(Task task, Throwable uncaught) {
        list(crashes, task, uncaught);
    }

    /** A checked exception is part of a task's contract, so only the others are listed. */
    void kept(Task task, Object future, Throwable thrown) {
        Throwable cause = firstCause(thrown);
        if (cause instanceof RuntimeException || cause instanceof Error) {
            list(kept, task, cause);
            if (unasked.size() < kept.size()) {
                unasked.add(future);
            }
        }
    }

    /** What was first thrown through the program's code, however often it was wrapped since. */
    private static Throwable firstCause(Throwable thrown) {
        Throwable first = thrown;
        Throwable cause = thrown.getCause();
        for (int depth = 0; cause != null && depth < MAX_LISTED; depth++) {
            if (first instanceof AssertionError) {
                break;
            }
            first = frames(cause.getStackTrace()).isEmpty() ? first : cause;
            cause = cause.getCause();
        }
        return first;
    }

    private static void list(List<Json> crashes, Task task, Throwable thrown) {
        Throwable cause = firstCause(thrown);
        String message = cause.getMessage();
        if (message != null && message.length() > MAX_MESSAGE) {
            message = message.substring(0, MAX_MESSAGE);
        }
        if (crashes.size() < MAX_LISTED) {
            Class<?> kind = cause instanceof AssertionError ? AssertionError.class : cause.getClass();
            crashes.add(new Json().put("thread", task.index)
                    .put("exception", kind.getName()).put("message", message)
                    .put("frames", frames(cause.getStackTrace())));
        }
    }

    void exit(Task task, int status) {
        if (exit == null) {
            exit = new Json().put("thread", task.index).put("status", status)
                    .put("site", task.site);
        }
    }

    void close(Ending ending) {
        if (ending == Ending.UNSUPPORTED) {
            return;
        }
        for (int i = 0; i < kept.size(); i++) {
            kept.get(i).put("is_unseen", unasked.get(i) != null);
        }
        List<Json> threads = new ArrayList<>();
        for (Task task : tasks) {
            boolean isLeft = ending != Ending.FINISHED && task.hasBegun && !task.done;
            threads.add(new Json().put("name", task.thread.getName())
                    .put("is_daemon", task.thread.isDaemon())
                    .put("frames", isLeft ? frames(task.carrier.getStackTrace()) : List.of()));
        }
        json.put("stop", ending).put("threads", threads).put("crashes", crashes).put("kept", kept)
                .put("exit", exit).put("delays", delays).put("lines", output.lines)
                .put("kinds", history.kinds);
    }

    /** Null if the run was supported. */
    public Json refusal() {
        return refusal;
    }

    public Json facts() {
        return json;
    }

    void publish() {
        published.countDown();
    }

    private static List<Json> frames(StackTraceElement[] stack) {
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            boolean isOwn = PROGRAM.equals(frame.getClassLoaderName())
                    && !frame.getClassName().startsWith("cardring.")
                    && !frame.getClassName().startsWith("org.junit.");
            if (isOwn && frame.getLineNumber() > 0 && frames.size() < MAX_LISTED) {
                frames.add(new Json().put("class", frame.getClassName())
                        .put("file", frame.getFileName()).put("line", frame.getLineNumber()));
            }
        }
        return frames;
    }
}
