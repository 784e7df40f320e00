package cardring.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** The facts of one run. Putting them into words is left to the other side of the pipe. */
public final class Report {
    /** The name of the program's class loader, by which its frames are told from the library's. */
    public static final String PROGRAM = "program";
    /** What the names of the JDK's classes begin with, in the copies that the program is given. */
    public static final String BORROWED = "cardring.java.";

    private static final int MAX_LISTED = 8;
    private static final int MAX_MESSAGE = 300;

    /** Every task that was started, in that order. */
    final List<Task> tasks = new ArrayList<>();
    final Trace trace;
    final Output output = new Output();
    final DelayCandidates candidates = new DelayCandidates();
    final CountDownLatch published = new CountDownLatch(1);
    String unsupported;
    Integer unmodelledSite;
    /** Whether others slept while a task was paused. */
    boolean stalled;
    /** Whether they slept for longer than a busy machine would plausibly hold it up. */
    boolean outlastedSleeps;

    private final List<Json> delays = new ArrayList<>();
    private final List<Json> crashes = new ArrayList<>();
    private final List<Json> kept = new ArrayList<>();
    private final Map<Integer, Json> busyWaits = new LinkedHashMap<>();
    /** How often tasks waited at each site, other than for a lock. */
    private final int[] waits;
    private Json exit;
    private Json timeOut;
    private final Json json = new Json();

    Report(boolean traced, int sites) {
        trace = new Trace(traced);
        waits = new int[sites];
    }

    void delayed(Delay delay) {
        delays.add(new Json().put("delay", delay.toJson()).put("event", trace.events.size()));
    }

    int delayCount() {
        return delays.size();
    }

    void waitedAt(int site) {
        waits[site]++;
    }

    void busyWaited(BusyWait wait) {
        busyWaits.computeIfAbsent(wait.site, site -> wait.toJson());
    }

    void timedOut(Task task, Scheduler scheduler) {
        if (timeOut == null) {
            timeOut = new Json().put("thread", task.index)
                    .put("millis", task.wait.nanos / Progress.MILLISECOND)
                    .put("waiting", whereabouts(scheduler));
        }
    }

    void crash(Task task, Throwable uncaught) {
        list(crashes, task, uncaught);
    }

    /** A checked exception is part of a task's contract, so only the others are listed. */
    void kept(Task task, Throwable thrown) {
        Throwable cause = firstCause(thrown);
        if (cause instanceof RuntimeException || cause instanceof Error) {
            list(kept, task, cause);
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
            crashes.add(new Json().put("thread", task.index)
                    .put("exception", cause.getClass().getName()).put("message", message)
                    .put("frames", frames(cause.getStackTrace())));
        }
    }

    void exit(Task task, int status) {
        if (exit == null) {
            exit = new Json().put("thread", task.index).put("status", status)
                    .put("site", task.site);
        }
    }

    void close(Ending ending, Scheduler scheduler) {
        List<Json> threads = new ArrayList<>();
        for (Task task : tasks) {
            threads.add(new Json().put("name", task.thread.getName())
                    .put("worked", task.activity.worked));
        }
        boolean isClean = ending == Ending.FINISHED || ending == Ending.UNSUPPORTED;
        json.put("ending", ending).put("lively", scheduler.progress.isLively(ending))
                .put("threads", threads)
                .put("waiting", isClean ? List.of() : whereabouts(scheduler))
                .put("crashes", crashes).put("kept", kept).put("exit", exit).put("time_out", timeOut)
                .put("races", scheduler.races.toJson())
                .put("busy_waits", new ArrayList<>(busyWaits.values()))
                .put("commonest_wait", commonestWait())
                .put("delays", delays).put("stalled", stalled)
                .put("outlasted_sleeps", outlastedSleeps)
                .put("trace", trace.events).put("candidates", candidates.toJson(tasks))
                .put("lines", output.lines);
    }

    /** Null if the run was supported. */
    public Json refusal() {
        return unsupported == null ? null
                : new Json().put("why", unsupported).put("site", unmodelledSite);
    }

    public Json history() {
        return json;
    }

    void publish() {
        published.countDown();
    }

    private Integer commonestWait() {
        Integer commonest = null;
        for (int site = 1; site < waits.length; site++) {
            if (waits[site] > (commonest == null ? 0 : waits[commonest])) {
                commonest = site;
            }
        }
        return commonest;
    }

    private List<Json> whereabouts(Scheduler scheduler) {
        List<Json> all = new ArrayList<>();
        for (Task task : tasks) {
            if (task.done) {
                continue;
            }
            Task.Wait wait = scheduler.timekeeper.isPolling(task) ? null : task.wait;
            boolean wantsLock = wait != null && wait.lock != null;
            Task holder = wantsLock ? scheduler.locks.holder(wait.lock) : null;
            int site = wait == null ? task.activity.loop
                    : wait.reason == Reason.MONITOR ? task.site : 0;
            all.add(new Json().put("thread", task.index)
                    .put("reason", wait == null ? null : wait.reason)
                    .put("holder", holder == null ? null : (Object) holder.index)
                    .put("has_holder_ended", holder != null && holder.done)
                    .put("site", site > 0 ? (Object) site : null)
                    .put("frames", frames(task.carrier.getStackTrace())));
        }
        return all;
    }

    private static List<Json> frames(StackTraceElement[] stack) {
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            boolean isOwn = PROGRAM.equals(frame.getClassLoaderName())
                    && !frame.getClassName().startsWith(BORROWED);
            if (isOwn && frame.getLineNumber() > 0 && frames.size() < MAX_LISTED) {
                frames.add(new Json().put("class", frame.getClassName())
                        .put("file", frame.getFileName()).put("line", frame.getLineNumber()));
            }
        }
        return frames;
    }
}
