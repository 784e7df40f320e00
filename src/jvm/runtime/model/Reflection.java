package cardring.model;

import cardring.engine.Calls;
import cardring.engine.Report;
import cardring.engine.Statics;
import cardring.engine.Task;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;

/** Stands in for the methods of Class that would show the rewriting, or vary from run to run. */
public final class Reflection {
    private Reflection() {}

    /** Is about to call by reflection, which can be followed only into code that has hooks. */
    public static void check(Object callee, Object receiver, int site) {
        Calls.sync(null, site);
        Executable member = (Executable) callee;
        Class<?> declarer = member.getDeclaringClass();
        boolean isVirtual = member instanceof Method && !Modifier.isStatic(member.getModifiers());
        if (isVirtual && receiver != null) {
            try {
                declarer = receiver.getClass().getMethod(member.getName(), member.getParameterTypes())
                        .getDeclaringClass();
            } catch (NoSuchMethodException notPublic) {
                // It is called where it is declared, or in a subclass of the same program.
            }
        }
        if (declarer.getClassLoader() == null) {
            throw Task.current().scheduler.unsupported("it calls the library by reflection");
        }
    }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        Task me = Task.current();
        ClassLoader loader = Process.current().loader;
        try {
            Class<?> type = Class.forName(name, false, loader);
            if (Report.isOwn(type) && !type.isArray()) {
                Statics.use(name);
            }
            return type;
        } catch (ClassNotFoundException missing) {
            if (loader.getResource(name.replace('.', '/') + ".class") != null) {
                throw me.scheduler.unsupported("it loads a class that none of its code names");
            }
            throw missing;
        }
    }

    public static Class<?> getSuperclass(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        return parent == Identified.class ? Object.class
                : parent == ManagedThread.class ? Thread.class : parent;
    }

    public static Method[] getMethods(Class<?> type) {
        return inOrder(type.getMethods());
    }

    public static Method[] getDeclaredMethods(Class<?> type) {
        return inOrder(Arrays.stream(type.getDeclaredMethods())
                .filter(it -> !it.getName().equals(Statics.INITIALISER))
                .filter(it -> !it.getName().startsWith("reference$")).toArray(Method[]::new));
    }

    public static Constructor<?>[] getConstructors(Class<?> type) {
        return inOrder(type.getConstructors());
    }

    public static Constructor<?>[] getDeclaredConstructors(Class<?> type) {
        return inOrder(type.getDeclaredConstructors());
    }

    private static <T extends Member> T[] inOrder(T[] members) {
        Arrays.sort(members, Comparator.comparing(Member::toString));
        return members;
    }
}
