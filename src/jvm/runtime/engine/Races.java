package cardring.engine;

import cardring.engine.Race.Harm;
import cardring.engine.Variable.Access;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds data races by happens-before, with vector clocks, as FastTrack does (Flanagan and Freund,
 * 2009). All that orders two tasks goes through {@link #release} and {@link #acquire}; the
 * scheduler's own hand-offs, sleeps and printing order nothing.
 */
final class Races {
    /** The keys of the variables that stand for an object's monitor, and for its whole state. */
    static final int MONITOR = -1;
    static final int STATE = -2;

    private static final int MAX_HARMLESS = 32;
    /** A write is taken to be computed from a read that is no more than this many steps back. */
    private static final int UPDATE_STEPS = 8;

    private final List<Task> tasks;
    private final Shadows shadows = new Shadows();
    /** By pair of sites. */
    private final Map<Integer, Race> races = new LinkedHashMap<>();

    Races(List<Task> tasks) {
        this.tasks = tasks;
    }

    /** All that the task has done happens before whatever follows an acquire of the clock. */
    static void release(Task me, VectorClock clock) {
        clock.join(me.clock);
        me.clock.tick(me);
    }

    static void acquire(Task me, VectorClock clock) {
        me.clock.join(clock);
    }

    void release(Task me, Object object, int key) {
        if (hasCompany()) {
            release(me, variable(object, key).clock());
        }
    }

    void acquire(Task me, Object object, int key) {
        if (hasCompany()) {
            acquire(me, variable(object, key).clock());
        }
    }

    /** Orders all that the task has done before all that any other does from now on. */
    void broadcast(Task me) {
        for (Task task : tasks) {
            if (task != me) {
                release(me, task.clock);
            }
        }
    }

    void read(Task me, Object object, int key, boolean isVolatile) {
        if (!hasCompany()) {
            return;
        }
        Variable variable = variable(object, key);
        Access read = new Access(me, me.site, false);
        Access write = variable.write;
        if (isVolatile) {
            acquire(me, variable.clock());
        } else if (write != null && !write.happensBefore(me)) {
            found(object, key, write, read, Harm.NONE);
            Access last = variable.lastRead(me);
            if (last != null && last.site == read.site && last.saw != write
                    && me.activity.isSpinningSince(last.step)) {
                me.activity.ifWaitEnds(() -> found(object, key, write, read, Harm.AWAITED));
            }
        }
        variable.add(read);
    }

    /** @param isComputed whether the value is the result of arithmetic */
    void write(Task me, Object object, int key, boolean isVolatile, boolean isComputed) {
        if (!hasCompany()) {
            return;
        }
        Variable variable = variable(object, key);
        Access write = new Access(me, me.site, true);
        Access last = variable.write;
        Access own = variable.lastRead(me);
        boolean isUnseen = last != null && !last.happensBefore(me);
        if (isUnseen && isComputed && own != null && own.saw != last
                && write.step - own.step <= UPDATE_STEPS) {
            found(object, key, last, write, Harm.LOST_UPDATE);
        }
        if (isVolatile) {
            release(me, variable.clock());
        } else {
            if (isUnseen) {
                found(object, key, last, write, Harm.NONE);
            }
            for (Access read : variable.reads) {
                if (read != null && !read.happensBefore(me)) {
                    found(object, key, read, write, Harm.NONE);
                }
            }
        }
        variable.add(write);
    }

    /** The task is about to call on a plain collection, as another may be too. */
    void arrive(Task me, Object collection, int site, boolean reshapes) {
        Access mine = new Access(me, site, reshapes);
        for (Task other : me.scheduler.queue) {
            Access theirs = other.pendingCall;
            if (theirs != null && other.target == collection && (theirs.writes || reshapes)) {
                found(collection, STATE, theirs, mine, Harm.OVERLAP);
            }
        }
        me.pendingCall = mine;
    }

    List<Json> toJson() {
        List<Json> all = new ArrayList<>();
        races.values().forEach(race -> all.add(race.toJson()));
        return all;
    }

    /** What main does before it starts a thread happens before everything else. */
    private boolean hasCompany() {
        return tasks.size() > 1;
    }

    private Variable variable(Object object, int key) {
        return shadows.of(object).variable(key);
    }

    private void found(Object object, int key, Access first, Access second, Harm harm) {
        int pair = Math.min(first.site, second.site) << 16 | Math.max(first.site, second.site);
        Race race = races.get(pair);
        if (race == null) {
            boolean isOneTooMany = harm == Harm.NONE && races.size() >= MAX_HARMLESS;
            // Library code that calls the program back may hold a lock that we cannot see.
            if (isOneTooMany || !second.task.mayLeave()) {
                return;
            }
            race = new Race(key == STATE ? object.getClass().getSimpleName() : null, first, second);
            races.put(pair, race);
        }
        race.shows(harm, first, second);
    }
}
