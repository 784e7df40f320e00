package cardring.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds data races on plain collections, whose calls would otherwise look atomic.
 *
 * <p>A race is reported only when two tasks stand before calls on one collection at the same
 * moment. Either could go first, so nothing orders them: that is a proof, and needs no model of
 * which locks or flags the program meant to rely on.
 */
final class Races {
    private static final Class<?>[] PLAIN = {
        ArrayList.class, LinkedList.class, ArrayDeque.class, PriorityQueue.class, HashMap.class,
        LinkedHashMap.class, TreeMap.class, HashSet.class, LinkedHashSet.class, TreeSet.class,
    };

    /** A call that a task is about to make. */
    static final class Call {
        final Object collection;
        final int site;
        /** Whether it adds or removes. Replacing one element leaves the rest alone, and does not count. */
        final boolean reshapes;

        Call(Object collection, int site, boolean reshapes) {
            this.collection = collection;
            this.site = site;
            this.reshapes = reshapes;
        }
    }

    private Races() {}

    /** A subclass may have synchronized its methods, so only the library's own classes count. */
    static boolean isPlain(Object collection) {
        for (int i = 0; collection != null && i < PLAIN.length; i++) {
            if (collection.getClass() == PLAIN[i]) {
                return true;
            }
        }
        return false;
    }

    static void arrive(Task me, Call call) {
        for (int i = 0; i < me.scheduler.queue.size(); i++) {
            Task other = me.scheduler.queue.get(i);
            Call theirs = other.pendingCall;
            if (other != me && theirs != null && theirs.collection == call.collection
                    && (theirs.reshapes || call.reshapes)) {
                me.scheduler.report.race(other, theirs, me, call);
            }
        }
        me.pendingCall = call;
    }
}
