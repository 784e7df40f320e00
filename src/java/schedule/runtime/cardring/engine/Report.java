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

    /** Every strand that was started, in that order. */
    final List<Strand> strands = new ArrayList<>();
    final Trace trace;
    final Leads leads = new Leads();
    final CountDownLatch published = new CountDownLatch(1);
    String unsupported;
    Integer unmodelledSite;

    private final List<Json> nudges = new ArrayList<>();
    private final List<Json> crashes = new ArrayList<>();
    private final List<Json> races = new ArrayList<>();
    private final Set<Integer> racingSites = new HashSet<>();
    private final Json json = new Json();
    private boolean stalled;

    Report(boolean traced) {
        trace = new Trace(traced);
    }

    void nudged(Nudge nudge) {
        nudges.add(new Json().put("nudge", nudge.toJson()).put("event", trace.events.size()));
    }

    int nudgeCount() {
        return nudges.size();
    }

    /** Notes that others slept this long while a strand was paused. */
    void stalled(long nanos) {
        stalled |= nanos > STALL_NANOS;
    }

    void crash(Strand strand, Throwable uncaught) {
        Throwable cause = uncaught instanceof ExceptionInInitializerError && uncaught.getCause() != null
                ? uncaught.getCause() : uncaught;
        String message = cause.getMessage();
        if (crashes.size() < MAX_LISTED) {
            crashes.add(new Json().put("thread", strand.index).put("exception", cause.getClass().getName())
                    .put("message", message == null ? null : message.substring(0, Math.min(message.length(), MAX_MESSAGE)))
                    .put("frames", frames(cause.getStackTrace())));
        }
    }

    void exit(Strand strand, int status) {
        json.put("exit", new Json().put("thread", strand.index).put("status", status).put("site", strand.site));
    }

    void race(Strand first, Races.Call firstCall, Strand second, Races.Call secondCall) {
        int pair = Math.min(firstCall.site, secondCall.site) << 16 | Math.max(firstCall.site, secondCall.site);
        if (races.size() < MAX_LISTED && racingSites.add(pair)) {
            races.add(new Json().put("collection", firstCall.collection.getClass().getSimpleName())
                    .put("calls", List.of(call(first, firstCall), call(second, secondCall))));
        }
    }

    private static Json call(Strand strand, Races.Call call) {
        return new Json().put("thread", strand.index).put("site", call.site).put("reshapes", call.reshapes);
    }

    void close(Ending ending, Scheduler scheduler) {
        List<Json> threads = new ArrayList<>();
        List<Json> waiting = new ArrayList<>();
        for (Strand strand : strands) {
            threads.add(new Json().put("name", strand.thread.getName()).put("player", strand.label.player())
                    .put("worked", strand.activity.worked));
            if (strand.isAlive() && ending != Ending.FINISHED && ending != Ending.UNSUPPORTED) {
                waiting.add(whereabouts(strand, scheduler));
            }
        }
        json.put("ending", ending).put("threads", threads).put("waiting", waiting).put("crashes", crashes).put("races", races)
                .put("nudges", nudges).put("stalled", stalled).put("trace", trace.events)
                .put("leads", leads.toJson(strands));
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

    private static Json whereabouts(Strand strand, Scheduler scheduler) {
        Strand.Wait wait = scheduler.isPolling(strand) ? null : strand.wait;
        Strand holder = wait == null || wait.resource == null ? null : scheduler.locks.holder(wait.resource);
        int site = wait == null ? strand.activity.loop : wait.reason == Reason.MONITOR ? strand.site : 0;
        return new Json().put("thread", strand.index).put("reason", wait == null ? null : wait.reason)
                .put("holder", holder == null ? null : (Object) holder.index)
                .put("site", site > 0 ? (Object) site : null)
                .put("frames", frames(strand.carrier.getStackTrace()));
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
