package cardring.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** The facts of one run. Putting them into words is left to the other side of the pipe. */
public final class Report {
    /** The name of the program's class loader, by which its frames are told from the library's. */
    public static final String PROGRAM = "program";

    private static final int MAX_LISTED = 8;
    private static final int MAX_MESSAGE = 300;
    /** Sleeps shorter than this are within any machine's ordinary jitter. */
    private static final long STALL_NANOS = 1_000_000;

    /** Every task that was started, in that order. */
    final List<Task> tasks = new ArrayList<>();
    final Trace trace;
    final DelayCandidates leads = new DelayCandidates();
    final CountDownLatch published = new CountDownLatch(1);
    String unsupported;
    Integer unmodelledSite;

    private final List<Json> delays = new ArrayList<>();
    private final List<Json> crashes = new ArrayList<>();
    private final List<Json> races = new ArrayList<>();
    private final Set<Integer> racingSites = new HashSet<>();
    private final Json json = new Json();
    private boolean stalled;

    Report(boolean traced) {
        trace = new Trace(traced);
    }

    void delayed(Delay delay) {
        delays.add(new Json().put("delay", delay.toJson()).put("event", trace.events.size()));
    }

    int delayCount() {
        return delays.size();
    }

    /** Notes that others slept this long while a task was paused. */
    void stalled(long nanos) {
        stalled |= nanos > STALL_NANOS;
    }

    void crash(Task task, Throwable uncaught) {
        Throwable cause = uncaught instanceof ExceptionInInitializerError && uncaught.getCause() != null
                ? uncaught.getCause() : uncaught;
        String message = cause.getMessage();
        if (crashes.size() < MAX_LISTED) {
            crashes.add(new Json().put("thread", task.index).put("exception", cause.getClass().getName())
                    .put("message", message == null ? null : message.substring(0, Math.min(message.length(), MAX_MESSAGE)))
                    .put("frames", frames(cause.getStackTrace())));
        }
    }

    void exit(Task task, int status) {
        json.put("exit", new Json().put("thread", task.index).put("status", status).put("site", task.site));
    }

    void race(Task first, Races.Call firstCall, Task second, Races.Call secondCall) {
        int pair = Math.min(firstCall.site, secondCall.site) << 16 | Math.max(firstCall.site, secondCall.site);
        if (races.size() < MAX_LISTED && racingSites.add(pair)) {
            races.add(new Json().put("collection", firstCall.collection.getClass().getSimpleName())
                    .put("calls", List.of(call(first, firstCall), call(second, secondCall))));
        }
    }

    private static Json call(Task task, Races.Call call) {
        return new Json().put("thread", task.index).put("site", call.site).put("reshapes", call.reshapes);
    }

    void close(Ending ending, Scheduler scheduler) {
        List<Json> threads = new ArrayList<>();
        List<Json> waiting = new ArrayList<>();
        for (Task task : tasks) {
            threads.add(new Json().put("name", task.thread.getName()).put("player", task.label.player())
                    .put("worked", task.activity.worked));
            if (task.isAlive() && ending != Ending.FINISHED && ending != Ending.UNSUPPORTED) {
                waiting.add(whereabouts(task, scheduler));
            }
        }
        json.put("ending", ending).put("threads", threads).put("waiting", waiting).put("crashes", crashes).put("races", races)
                .put("delays", delays).put("stalled", stalled).put("trace", trace.events)
                .put("leads", leads.toJson(tasks));
    }

    /** Null if the run was supported. */
    public Json refusal() {
        return unsupported == null ? null : new Json().put("why", unsupported).put("site", unmodelledSite);
    }

    public Json outcome() {
        return json;
    }

    void publish() {
        published.countDown();
    }

    private static Json whereabouts(Task task, Scheduler scheduler) {
        Task.Wait wait = scheduler.isPolling(task) ? null : task.wait;
        Task holder = wait == null || wait.resource == null ? null : scheduler.locks.holder(wait.resource);
        int site = wait == null ? task.activity.loop : wait.reason == Reason.MONITOR ? task.site : 0;
        return new Json().put("thread", task.index).put("reason", wait == null ? null : wait.reason)
                .put("holder", holder == null ? null : (Object) holder.index)
                .put("site", site > 0 ? (Object) site : null)
                .put("frames", frames(task.carrier.getStackTrace()));
    }

    private static List<Json> frames(StackTraceElement[] stack) {
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (PROGRAM.equals(frame.getClassLoaderName()) && frame.getLineNumber() > 0 && frames.size() < MAX_LISTED) {
                frames.add(new Json().put("class", frame.getClassName()).put("file", frame.getFileName())
                        .put("line", frame.getLineNumber()));
            }
        }
        return frames;
    }
}
