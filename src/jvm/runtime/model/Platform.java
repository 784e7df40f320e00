package cardring.model;

import cardring.engine.Task;
import java.io.File;
import java.util.Arrays;

/** Stands in for what would end the JVM, or would differ from one machine to the next. */
public final class Platform {
    private Platform() {}

    public static void exit(int status) {
        throw Task.current().scheduler.exit(status);
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    public static Console console() {
        return new Console();
    }

    /** Programs order their locks by this, so it must tell objects apart although the JVM's does not. */
    public static int identityHashCode(Object object) {
        return object == null ? 0 : Task.current().scheduler.identities.number(object) + 1;
    }

    public static int hashCode(Object object) {
        int hash = object.hashCode();
        return hash == 1 && hasIdentityHash(object.getClass()) ? identityHashCode(object) : hash;
    }

    public static String[] list(File folder) {
        return sorted(folder.list());
    }

    public static File[] listFiles(File folder) {
        return sorted(folder.listFiles());
    }

    private static boolean hasIdentityHash(Class<?> type) {
        try {
            return type.getMethod("hashCode").getDeclaringClass() == Object.class;
        } catch (NoSuchMethodException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static <T> T[] sorted(T[] entries) {
        if (entries != null) {
            Arrays.sort(entries);
        }
        return entries;
    }
}
