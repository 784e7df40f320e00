package cardring.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Initialises the program's classes afresh in each run, as section 12.4.2 of the Java language
 * specification would once. The rewriter has made each initialiser an ordinary method, which clears
 * its class's static fields and then initialises the superclass.
 */
public final class Statics {
    /** The name of that method. */
    public static final String INITIALISER = "clinit$";

    /** The initialisers of the classes that one loader has. They outlast a run. */
    public static final class Initialisers {
        private final ClassLoader loader;
        private final Map<String, MethodHandle> found = new HashMap<>();

        public Initialisers(ClassLoader loader) {
            this.loader = loader;
        }

        private void call(String name) throws Throwable {
            if (!found.containsKey(name)) {
                found.put(name, find(name));
            }
            MethodHandle initialiser = found.get(name);
            if (initialiser != null) {
                initialiser.invokeExact();
            } else {
                Class.forName(name, true, loader);
            }
        }

        /** Null for a class that is left to the JVM. */
        private MethodHandle find(String name) throws IllegalAccessException {
            try {
                Class<?> type = Class.forName(name, false, loader);
                if (isLeftToTheJvm(type)) {
                    return null;
                }
                return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                        .findStatic(type, INITIALISER, MethodType.methodType(void.class));
            } catch (ClassNotFoundException | NoSuchMethodException missing) {
                throw new NoClassDefFoundError(name);
            }
        }
    }

    /** A class that this run has used. */
    private static final class State {
        /** Held while the class is initialised, which orders that before each use and no more. */
        final Variable lock = new Variable();
        final BitSet users = new BitSet();
        Task initialiser;
        boolean hasFailed;
    }

    private final Initialisers initialisers;
    private final Map<String, State> states = new HashMap<>();

    public Statics(Initialisers initialisers) {
        this.initialisers = initialisers;
    }

    static boolean isLeftToTheJvm(Class<?> type) {
        return type.isInterface() || Enum.class.isAssignableFrom(type);
    }

    /** The program is about to use this class. */
    public static void use(String name) {
        Task me = Task.current();
        Statics statics = me.scheduler.statics;
        State state = statics.states.get(name);
        if (state == null) {
            statics.initialise(me, name);
        } else if (!state.users.get(me.index) || state.hasFailed) {
            await(me, state, name);
        }
    }

    private static void await(Task me, State state, String name) {
        me.scheduler.block(me, new Task.Wait(Reason.INITIALISER, state.lock,
                () -> state.initialiser == null, false, Task.NEVER));
        if (state.hasFailed) {
            throw new NoClassDefFoundError("Could not initialize class " + name);
        }
        state.users.set(me.index);
        me.history.acquire(me, state.lock);
    }

    private void initialise(Task me, String name) {
        State state = new State();
        states.put(name, state);
        state.initialiser = me;
        state.users.set(me.index);
        me.history.add(me, Op.LOCK, state.lock, 0, 0);
        int site = me.site;
        boolean isDone = false;
        try {
            initialisers.call(name);
            isDone = true;
        } catch (Error error) {
            throw error;
        } catch (Throwable thrown) {
            throw new ExceptionInInitializerError(thrown);
        } finally {
            if (!me.scheduler.isOver()) {
                state.hasFailed = !isDone;
                state.initialiser = null;
                me.site = site;
                me.history.add(me, Op.UNLOCK, state.lock, 0, 0);
            }
        }
    }
}
