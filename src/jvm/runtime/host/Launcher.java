package cardring.host;

import cardring.engine.Statics;
import cardring.engine.Task;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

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

    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            try {
                return owner.getDeclaredMethod("main", String[].class);
            } catch (NoSuchMethodException notHere) {
                // It may be inherited.
            }
        }
        return type.getDeclaredMethod("main");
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
