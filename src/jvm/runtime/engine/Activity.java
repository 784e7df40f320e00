package cardring.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells when a task has nothing to do, so that it gives way and the clock can move on.
 *
 * <p>At the head of each loop that does not plainly count, the task shows the local variables that
 * steer it from lap to lap. If they are as they were, and nothing that steers any task has changed,
 * it is <em>idle</em>: it will go on like this until another task, or the clock, moves.
 */
final class Activity {
    /** How many laps that consult chance or the clock go by before the task counts as idle. */
    private static final int MAX_CHANCY_LAPS = 200;
    /** A task that blocks this often without coming back to its loop has left it. */
    private static final int MAX_BLOCKS_A_LAP = 8;
    private static final int MAX_FRESH = 8;

    /** What a task may do in the course of a lap. */
    enum Deed {
        /** Changes a variable that steers no task. */
        TALLY,
        /** Looks at something that another task could change. */
        READ,
        /** Blocks until another task wakes it. */
        WAIT,
        SLEEP,
        /** Consults chance or a library object whose state we cannot see. */
        CHANCE,
        CLOCK,
    }

    /** One loop, as it stood when the task was last at its head. */
    private static final class Loop {
        long numbers;
        List<Object> objects = new ArrayList<>();
        long visitedAt;
        /** The length of the history then. */
        int events;
        long epoch;
        int laps;
        int chancyLaps;
        /** The length of the history when it was last put there, not counting other such heads. */
        int recordedAt = -1;
    }

    /** The round in which it last gave way, having nothing to do. */
    long restingIn = -1;
    /** The site of the loop whose end it has just reached, or 0. */
    int closing;
    /** The array that it last wrote to. */
    Object lastFilled;

    private final Map<Integer, Loop> loops = new HashMap<>();
    /** A digest of the numbers that it is showing, and the objects. */
    private long numbers;
    private List<Object> objects = new ArrayList<>();
    /** When each deed was last done, by a count of visits to the heads of loops. */
    private final long[] doneAt = new long[Deed.values().length];
    private long visits = 1;
    private int recordedHeads;

    /** The iterator that it last moved on, and when it first and last did so. */
    private Object iterator;
    private long iteratedFrom;
    private long iteratedAt;

    private Loop idleIn;
    private long idleEpoch = -1;
    private int blocksSinceIdle;
    /** Objects that it made just now. No other task can see them, so changing them is no change. */
    private final List<Object> fresh = new ArrayList<>();

    void did(Deed deed) {
        doneAt[deed.ordinal()] = visits;
        if (deed == Deed.WAIT || deed == Deed.SLEEP) {
            blocksSinceIdle++;
        }
    }

    /** Notes a use of chance or the clock. The history needs only one in each lap. */
    void consulted(Task me, Deed deed) {
        if (doneAt[deed.ordinal()] != visits) {
            me.history.add(me, Op.CHANCE, 0);
        }
        did(deed);
    }

    void iterated(Task me, Object moved) {
        consulted(me, Deed.CHANCE);
        if (moved != iterator) {
            iterator = moved;
            iteratedFrom = visits;
        }
        iteratedAt = visits;
    }

    void carry(long local) {
        numbers = Rng.mix(numbers + local + 1);
    }

    void carry(Object local) {
        objects.add(local);
    }

    /** The task is at the head of a loop. */
    void visit(Task me, int site) {
        Scheduler scheduler = me.scheduler;
        Loop it = loops.computeIfAbsent(site, unused -> new Loop());
        boolean isLap = closing == site;
        boolean isComputing = isLap && isComputing(it);
        // A loop that is not meant to end waits for nothing, so what it counts is its work.
        boolean hasWorked = isLap && did(Deed.TALLY, it) && scheduler.layout.isEndless(site);
        boolean repeats = isLap && !isComputing && !hasWorked && carriesTheSame(it);
        boolean hasWaited = did(Deed.WAIT, it);
        int began = it.events;
        closing = 0;
        it.laps = isLap ? it.laps + 1 : 0;
        if (it == idleIn) {
            idleEpoch = -1;
        }
        if (hasWorked) {
            scheduler.changed();
        }
        me.site = site;
        record(me, it, repeats ? Op.REPEAT : isLap ? Op.LAP : Op.LOOP, isComputing, hasWorked);
        if (repeats) {
            repeat(scheduler.progress, it);
        } else {
            it.chancyLaps = 0;
        }
        List<Object> spare = it.objects;
        it.objects = objects;
        it.numbers = numbers;
        objects = spare;
        objects.clear();
        numbers = 0;
        it.visitedAt = ++visits;
        it.epoch = scheduler.progress.epoch;
        it.events = me.history.events;
        if (repeats) {
            scheduler.goRound(me, hasWaited ? -1 : began);
        } else if (isLap) {
            scheduler.moveOn(me, site);
        }
    }

    /** Laps that touch nothing but local variables are of no account, however many they are. */
    private void record(Task me, Loop it, Op op, boolean isComputing, boolean hasWorked) {
        History history = me.history;
        if (op != Op.REPEAT && it.recordedAt == history.events - recordedHeads) {
            return;
        }
        long digest = isComputing ? visits : numbers;
        for (int i = 0; i < objects.size(); i++) {
            digest = Rng.mix(digest) + me.scheduler.shadows.value(objects.get(i));
        }
        history.add(me, op, null, Long.hashCode(digest), hasWorked ? History.CHANGES : 0);
        recordedHeads += op == Op.REPEAT ? 0 : 1;
        it.recordedAt = op == Op.REPEAT ? -1 : history.events - recordedHeads;
    }

    /**
     * A lap is work if it moves on an iterator that is older than itself, or if it consults chance
     * or a library object and looks at nothing shared.
     */
    private boolean isComputing(Loop it) {
        return iteratedFrom < it.visitedAt && iteratedAt >= it.visitedAt
                || did(Deed.CHANCE, it) && !did(Deed.READ, it) && !did(Deed.SLEEP, it);
    }

    private void repeat(Progress progress, Loop it) {
        forgetFresh();
        boolean isQuiet = it.epoch == progress.epoch;
        boolean isChancy = did(Deed.CHANCE, it) || did(Deed.CLOCK, it);
        it.chancyLaps = isQuiet ? it.chancyLaps + 1 : 0;
        if (isQuiet && it.laps >= 2 && (!isChancy || it.chancyLaps >= MAX_CHANCY_LAPS)) {
            idleIn = it;
            idleEpoch = progress.epoch;
            blocksSinceIdle = 0;
            progress.isChancy |= isChancy;
        }
    }

    private boolean did(Deed deed, Loop it) {
        return doneAt[deed.ordinal()] >= it.visitedAt;
    }

    private boolean carriesTheSame(Loop it) {
        boolean isSame = numbers == it.numbers && objects.size() == it.objects.size();
        for (int i = 0; isSame && i < objects.size(); i++) {
            isSame = Shadows.isSame(objects.get(i), it.objects.get(i));
        }
        return isSame;
    }

    /** Whether it has read the clock since it was last at the head of a loop. */
    boolean watchesClock() {
        return visits > 1 && doneAt[Deed.CLOCK.ordinal()] == visits;
    }

    boolean isIdle(Progress progress) {
        return idleEpoch == progress.epoch && blocksSinceIdle <= MAX_BLOCKS_A_LAP;
    }

    void made(Object object) {
        if (fresh.size() == MAX_FRESH) {
            fresh.remove(0);
        }
        fresh.add(object);
    }

    void filled(Object array) {
        lastFilled = array;
    }

    boolean isFresh(Object object) {
        for (int i = 0; i < fresh.size(); i++) {
            if (fresh.get(i) == object) {
                return true;
            }
        }
        return false;
    }

    void forgetFresh() {
        fresh.clear();
    }
}
