package cardring.host;

import cardring.engine.Statics;
import cardring.engine.Task;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls the program's main method, in any of the forms that the java launcher accepts. */
final class Launcher implements Runnable {
    private final ClassLoader loader;
    private final String mainClass;
    private final String[] arguments;

    Launcher(ClassLoader loader, String mainClass, String[] arguments) {
        this.loader = loader;
        this.mainClass = mainClass;
        this.arguments = arguments;
    }

    @Override
    public void run() {
        // Library code sees the real thread, and JUnit looks there for the program's classes.
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Statics.use(mainClass);
            Class<?> type = Class.forName(mainClass, true, loader);
            Method main = findMain(type);
            main.setAccessible(true);
            Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate(type);
            boolean isBare = main.getParameterCount() == 0;
            main.invoke(receiver, isBare ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException thrown) {
            Launcher.<RuntimeException>rethrow(thrown.getCause());
        } catch (ReflectiveOperationException problem) {
            throw Task.current().scheduler.unsupported("its main method could not be called");
        }
    }

    /** The launcher prefers a main that takes arguments, and passes over one that is private. */
    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        Method main = find(type, String[].class);
        main = main != null ? main : find(type);
        if (main == null) {
            throw new NoSuchMethodException("main");
        }
        return main;
    }

    private static Method find(Class<?> type, Class<?>... parameters) {
        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            methods.addAll(List.of(owner.getDeclaredMethods()));
        }
        for (Method it : methods) {
            if (it.getName().equals("main") && Arrays.equals(it.getParameterTypes(), parameters)) {
                boolean isValid =
                        it.getReturnType() == void.class && !Modifier.isPrivate(it.getModifiers());
                return isValid ? it : null;
            }
        }
        return null;
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Main may throw checked exceptions, and they must reach the thread as they are. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
