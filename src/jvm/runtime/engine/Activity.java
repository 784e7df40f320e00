package cardring.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells a task that busy-waits from one that works.
 *
 * <p>At the head of each loop that does not plainly count, the task shows the local variables that
 * it carries from lap to lap. If they are as they were and it changed nothing, it is
 * <em>spinning</em>. If no other task changed anything either, it is <em>idle</em>: it is back in
 * the very state that it was in, and will stay so until another task, or the clock, moves.
 */
final class Activity {
    /** How many laps that consult chance or the clock go by before the task counts as idle. */
    private static final int MAX_CHANCY_LAPS = 200;
    /** A task that blocks this often without coming back to its loop has left it. */
    private static final int MAX_BLOCKS_A_LAP = 8;
    /** A loop that has gone round this often is not a short one inside some other. */
    private static final int LONG_LOOP = 64;
    private static final int MAX_STEPS_A_LAP = 5_000;
    private static final int HABITUAL = 3;
    private static final int MAX_FRESH = 8;

    /** What a task may do in the course of a lap. */
    enum Deed {
        CHANGE,
        /** Looks at something that another task could change. */
        READ,
        /** Blocks until another task wakes it. */
        WAIT,
        SLEEP,
        /** Consults chance, the clock or a library object whose state we cannot see. */
        CHANCE,
        CLOCK,
    }

    /** One loop, as it stood when the task was last at its head. */
    private static final class Loop {
        List<Object> carried = new ArrayList<>();
        long visitedAt;
        long epoch;
        long step;
        int laps;
        /** How many separate times the task has begun to spin in it. */
        int spins;
        int chancyLaps;
    }

    /** Whether it has ever changed anything while other tasks were alive. */
    boolean worked;
    /** The round in which it last gave way, having nothing to do. */
    long restingIn = -1;
    /** The site of the loop that it last went round. */
    int loop;
    /** The site of the loop whose end it has just reached, or 0. */
    int closing;
    long steps;

    private final Map<Integer, Loop> loops = new HashMap<>();
    private List<Object> carried = new ArrayList<>();
    /** When each deed was last done, by a count of visits to the heads of loops. */
    private final long[] doneAt = new long[Deed.values().length];
    private long visits;

    /** The iterator that it last moved on, and when it first and last did so. */
    private Object iterator;
    private long iteratedFrom;
    private long iteratedAt;

    private Loop idleIn;
    private long idleEpoch = -1;
    private int blocksSinceIdle;
    private long circledAt = -MAX_STEPS_A_LAP;
    private BusyWait spin;
    private Runnable ifWaitEnds;
    /** Objects that it made just now. No other task can see them, so changing them is no change. */
    private final List<Object> fresh = new ArrayList<>();

    void did(Deed deed) {
        doneAt[deed.ordinal()] = visits;
        if (deed == Deed.WAIT || deed == Deed.SLEEP) {
            blocksSinceIdle++;
        }
        if (deed == Deed.WAIT) {
            spin = null;
        }
    }

    void iterated(Object moved) {
        did(Deed.CHANCE);
        if (moved != iterator) {
            iterator = moved;
            iteratedFrom = visits;
        }
        iteratedAt = visits;
    }

    void carry(Object local) {
        carried.add(local);
    }

    /** The task is at the head of a loop. False if it has only now entered it. */
    boolean visit(Task me, int site) {
        Progress progress = me.scheduler.progress;
        Loop it = loops.computeIfAbsent(site, unused -> new Loop());
        boolean isLap = closing == site;
        closing = 0;
        it.laps = isLap ? it.laps + 1 : 0;
        if (it == idleIn) {
            idleEpoch = -1;
        }
        if (isLap && isAlike(carried, it.carried) && !isComputing(it)) {
            repeat(me, it, site);
        } else {
            it.chancyLaps = 0;
        }
        List<Object> spare = it.carried;
        it.carried = carried;
        carried = spare;
        carried.clear();
        it.visitedAt = ++visits;
        it.epoch = progress.epoch;
        it.step = steps;
        if (isLap && (loop == 0 || it.laps >= LONG_LOOP)) {
            loop = site;
        }
        return isLap;
    }

    /**
     * A lap is work if it moves on an iterator that is older than itself, or if it consults chance
     * or a library object and looks at nothing shared.
     */
    private boolean isComputing(Loop it) {
        return iteratedFrom < it.visitedAt && iteratedAt >= it.visitedAt
                || did(Deed.CHANCE, it) && !did(Deed.READ, it) && !did(Deed.SLEEP, it);
    }

    private void repeat(Task me, Loop it, int site) {
        Progress progress = me.scheduler.progress;
        loop = site;
        forgetFresh();
        if (it.laps >= LONG_LOOP) {
            circledAt = steps;
            progress.circled();
        }
        boolean isQuiet = it.epoch == progress.epoch;
        boolean isChancy = did(Deed.CHANCE, it) || did(Deed.CLOCK, it);
        it.chancyLaps = isQuiet ? it.chancyLaps + 1 : 0;
        boolean isSettled = !isChancy || it.chancyLaps >= MAX_CHANCY_LAPS;
        if (isQuiet && isSettled && it.laps >= 2) {
            idleIn = it;
            idleEpoch = progress.epoch;
            blocksSinceIdle = 0;
            progress.isChancy |= isChancy;
        }
        // A lap that others disturbed may be a retry, as after a failed compare-and-set.
        boolean sleeps = did(Deed.SLEEP, it);
        if (did(Deed.READ, it) && !did(Deed.CHANGE, it) && !did(Deed.WAIT, it)
                && (sleeps || isQuiet && isSettled)) {
            if (spin == null || spin.site != site) {
                me.scheduler.endSpin(me);
                spin = new BusyWait(me, site, sleeps, it.epoch, it.step);
                it.spins++;
            }
            ifWaitEnds = null;
            // A loop that spins just once, and while we hold another task back, is no habit.
            spin.lap(isQuiet, it.spins >= HABITUAL || !me.scheduler.isHoldingBack());
        }
    }

    private boolean did(Deed deed, Loop it) {
        return doneAt[deed.ordinal()] >= it.visitedAt;
    }

    private static boolean isAlike(List<Object> now, List<Object> before) {
        for (int i = 0; i < now.size(); i++) {
            if (i >= before.size() || !isSameValue(now.get(i), before.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Equality that runs none of the program's code. */
    static boolean isSameValue(Object one, Object other) {
        boolean isValue = one instanceof String || one instanceof Long || one instanceof Integer
                || one instanceof Double;
        return one == other || isValue && one.equals(other);
    }

    boolean isIdle(Progress progress) {
        return idleEpoch == progress.epoch && blocksSinceIdle <= MAX_BLOCKS_A_LAP;
    }

    /** Whether it is spinning, and has been since this step of its own. */
    boolean isSpinningSince(long step) {
        return spin != null && spin.step <= step;
    }

    /** Whether it has long been going round one loop, with the same local variables. */
    boolean isCircling() {
        return steps - circledAt < MAX_STEPS_A_LAP;
    }

    /** Something to do if the task now stops spinning, and does not just go round again. */
    void ifWaitEnds(Runnable action) {
        ifWaitEnds = action;
    }

    /** The task gets on with something, or ends. Gives the busy-wait that this ends, or null. */
    BusyWait stopSpinning() {
        BusyWait ended = spin;
        if (ended != null && ifWaitEnds != null) {
            ifWaitEnds.run();
        }
        spin = null;
        ifWaitEnds = null;
        return ended;
    }

    void made(Object object) {
        if (fresh.size() == MAX_FRESH) {
            fresh.remove(0);
        }
        fresh.add(object);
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
