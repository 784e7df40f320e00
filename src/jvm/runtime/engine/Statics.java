package cardring.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;

/**
 * Initialises the program's classes afresh in each run, as section 5.5 of the JVM specification
 * would once. The rewriter has made each initialiser an ordinary method, which clears its class's
 * static fields and then initialises the superclass.
 */
public final class Statics {
    private static final String INITIALISER = "clinit$";

    private static final Object DONE = new Object();
    private static final Object FAILED = new Object();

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

    private final Initialisers initialisers;
    /** For each class that this run has used: DONE, FAILED, or the task that is initialising it. */
    private final Map<String, Object> states = new HashMap<>();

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
        Object state = statics.states.get(name);
        if (state == null) {
            statics.initialise(me, name);
        } else if (state == FAILED) {
            throw new NoClassDefFoundError("Could not initialize class " + name);
        } else if (state != DONE && state != me) {
            throw me.scheduler.unsupported("a thread blocks while it initialises a class");
        }
    }

    private void initialise(Task me, String name) {
        states.put(name, me);
        me.initialisers++;
        Object outcome = FAILED;
        try {
            initialisers.call(name);
            outcome = DONE;
        } catch (Error error) {
            throw error;
        } catch (Throwable thrown) {
            throw new ExceptionInInitializerError(thrown);
        } finally {
            me.initialisers--;
            if (!me.scheduler.isOver()) {
                states.put(name, outcome);
            }
        }
    }
}
