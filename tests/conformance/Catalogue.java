import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Prints a line for each public method and constructor of the JDK's core: its class, its name, its
 * descriptor, whether it is static, and source that calls it on the receiver {@code it}.
 */
public final class Catalogue {
    public static void main(String[] args) throws Exception {
        for (String module : List.of("java.base", "java.logging")) {
            Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
            List<Path> files = Files.walk(root.resolve("java")).sorted().collect(Collectors.toList());
            for (Path file : files) {
                String name = root.relativize(file).toString().replace('/', '.');
                if (name.endsWith(".class")) {
                    list(Class.forName(name.substring(0, name.length() - 6), false, null));
                }
            }
        }
    }

    static void list(Class<?> type) {
        if (!isVisible(type)) {
            return;
        }
        String source = type.getCanonicalName();
        for (Method it : type.getDeclaredMethods()) {
            String callee = Modifier.isStatic(it.getModifiers()) ? source : "((" + source + ") it)";
            print(it, it.getName(), it.getReturnType(), callee + "." + it.getName());
        }
        for (Constructor<?> it : type.getDeclaredConstructors()) {
            boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
            if (!Modifier.isAbstract(type.getModifiers()) && !isInner) {
                print(it, "<init>", void.class, "new " + source);
            }
        }
    }

    static void print(Executable it, String name, Class<?> result, String callee) {
        Class<?>[] parameters = it.getParameterTypes();
        if (Modifier.isPublic(it.getModifiers()) && !it.isSynthetic()
                && Arrays.stream(parameters).allMatch(Catalogue::isVisible)) {
            String arguments = Arrays.stream(parameters).map(Catalogue::value).collect(Collectors.joining(", "));
            System.out.println(String.join("\t", it.getDeclaringClass().getName().replace('.', '/'), name,
                    MethodType.methodType(result, parameters).toMethodDescriptorString(),
                    "" + Modifier.isStatic(it.getModifiers()), callee + "(" + arguments + ")"));
        }
    }

    static boolean isVisible(Class<?> type) {
        return type == null || Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass());
    }

    static String value(Class<?> type) {
        String source = type.getCanonicalName();
        if (type.isPrimitive()) {
            return type == boolean.class ? "true" : "(" + source + ") 1";
        } else if (type.isArray()) {
            return "new " + source.replaceFirst("\\[]", "[2]");
        } else if (!type.isAnnotationPresent(FunctionalInterface.class)) {
            return "(" + source + ") Specimens.of(" + source + ".class)";
        }
        Method method = Arrays.stream(type.getMethods())
                .filter(it -> Modifier.isAbstract(it.getModifiers()) && !it.getName().equals("equals"))
                .findFirst().get();
        String names = String.join(", ", List.of("a", "b", "c").subList(0, method.getParameterCount()));
        Class<?> result = method.getReturnType();
        String given = result == void.class ? "" : result.isPrimitive() ? value(result)
                : result == Object.class ? "1" : "null";
        return "(" + source + ") (" + names + ") -> { Specimens.touch(); return " + given + "; }";
    }
}
