package cardring.library;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** One object of the class under test, and the calls that a scenario makes on it. */
public final class Subject {
    /** The history keeps only so much of a line. */
    private static final int MAX_RESULT = 160;
    private static final int MAX_DEPTH = 4;

    private final Object object;
    private final List<List<Call>> parts = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private boolean isSerial;

    /**
     * The words are the number of threads, the construction, and then each call after its part and
     * the second at which it is due, as in {@code 2 0 push(1)}. Part 0 comes before the threads.
     */
    public Subject(Class<?> type, String[] words) throws Throwable {
        for (int part = Integer.parseInt(words[0]) + 2; part > 0; part--) {
            parts.add(new ArrayList<>());
        }
        for (int i = 2; i < words.length; i++) {
            String[] word = words[i].split(" ", 3);
            Call call = new Call(i - 2, Long.parseLong(word[1]), methods(type), word[2]);
            parts.get(Integer.parseInt(word[0])).add(call);
            isSerial |= call.due() > 0;
        }
        object = new Call(0, 0, constructors(type), words[1]).make();
    }

    public static void main(Class<?> type, String[] arguments) throws Throwable {
        call(type.getMethod("main", String[].class), null, new Object[] {arguments});
    }

    /** A line for each constructor and method: its name, and the values to try for each argument. */
    public static String members(Class<?> type, String mark) {
        List<Executable> members = constructors(type);
        members.addAll(methods(type));
        StringJoiner lines = new StringJoiner("\n", "\n", "");
        for (Executable member : members) {
            StringJoiner line = new StringJoiner("\t", mark, "").add(name(member));
            Arrays.stream(member.getParameterTypes()).forEach(it -> line.add(values(it)));
            lines.add(line.toString());
        }
        return lines.toString();
    }

    public static String name(int thread) {
        return String.valueOf((char) ('A' + thread - 1));
    }

    public boolean isSerial() {
        return isSerial;
    }

    public int threads() {
        return parts.size() - 2;
    }

    public Thread keep(Thread thread) {
        threads.add(thread);
        return thread;
    }

    public Thread thread(int number) {
        return threads.get(number - 1);
    }

    public int count(int part) {
        return parts.get(part).size();
    }

    public Call call(int part, int nth) {
        return parts.get(part).get(nth);
    }

    /** Each of its texts begins with its number. */
    public final class Call {
        private final int number;
        private final long second;
        private Executable member;
        private Object[] arguments;

        Call(int number, long second, List<Executable> members, String text)
                throws NoSuchMethodException {
            this.number = number;
            this.second = second;
            String[] words = text.split("[(,)] *");
            for (Executable it : members) {
                if (name(it).equals(words[0]) && it.getParameterCount() == words.length - 1) {
                    arguments = new Object[words.length - 1];
                    Arrays.setAll(arguments, i -> value(it.getParameterTypes()[i], words[i + 1]));
                    if (!Arrays.asList(arguments).contains(null)) {
                        member = it;
                        return;
                    }
                }
            }
            throw new NoSuchMethodException(text);
        }

        public long due() {
            return second * 1_000_000_000;
        }

        public String begins() {
            return number + " begins";
        }

        public String returns() throws Throwable {
            String text = show(make(), 0).replaceAll("\\s", " ");
            if (text.length() > MAX_RESULT) {
                text = text.substring(0, MAX_RESULT) + "... #" + text.hashCode();
            }
            boolean isVoid = ((Method) member).getReturnType() == void.class;
            return number + (isVoid ? " returns" : " returns " + text);
        }

        public String threw(Throwable thrown) {
            return number + " throws " + thrown.getClass().getSimpleName();
        }

        Object make() throws Throwable {
            return call(member, object, arguments);
        }
    }

    private static Object call(Executable member, Object on, Object[] arguments) throws Throwable {
        member.setAccessible(true);
        try {
            return member instanceof Method ? ((Method) member).invoke(on, arguments)
                    : ((Constructor<?>) member).newInstance(arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static String name(Executable member) {
        return member instanceof Method ? member.getName() : "new";
    }

    private static List<Executable> constructors(Class<?> type) {
        boolean isAbstract = Modifier.isAbstract(type.getModifiers());
        return offered(isAbstract ? List.of() : List.of(type.getDeclaredConstructors()));
    }

    /** The library's methods have no hooks, so one that is only inherited from it is left out. */
    private static List<Executable> methods(Class<?> type) {
        List<Executable> all = new ArrayList<>(List.of(type.getMethods()));
        all.addAll(List.of(type.getDeclaredMethods()));
        // The compiler bridges to a public method that is inherited from a class which is not.
        for (Class<?> it = type.getSuperclass(); it != null; it = it.getSuperclass()) {
            all.addAll(List.of(it.getDeclaredMethods()));
        }
        all.removeIf(it -> Modifier.isStatic(it.getModifiers())
                || it.getDeclaringClass().getClassLoader() != type.getClassLoader()
                || it.getDeclaringClass().getName().startsWith("cardring.")
                || List.of("toString", "hashCode", "equals", "clone").contains(it.getName()));
        return offered(all);
    }

    /** Those that are public or, if none is, those that are not private. */
    private static List<Executable> offered(List<Executable> members) {
        List<Executable> all = members.stream().distinct()
                .filter(it -> !it.isSynthetic() && !Modifier.isPrivate(it.getModifiers()))
                .sorted(Comparator.comparing(Executable::getParameterCount)
                        .thenComparing(Executable::toString))
                .collect(Collectors.toList());
        if (all.stream().anyMatch(it -> Modifier.isPublic(it.getModifiers()))) {
            all.removeIf(it -> !Modifier.isPublic(it.getModifiers()));
        }
        return all;
    }

    private static String values(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants()).limit(2)
                    .map(it -> ((Enum<?>) it).name()).collect(Collectors.joining(" "));
        }
        return value(type, "1") != null ? "1 2 0" : value(type, "true") != null ? "true false" : "";
    }

    /** Null if the word is no value of this type. */
    private static Object value(Class<?> type, String word) {
        boolean isWhole = word.matches("-?\\d{1,9}");
        String name = type.getSimpleName().toLowerCase(java.util.Locale.ROOT);
        if (isWhole && (type == int.class || type.isAssignableFrom(Integer.class))) {
            return Integer.valueOf(word);
        } else if (type.isAssignableFrom(String.class)) {
            return word.replace("\"", "").intern();
        } else if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .filter(it -> ((Enum<?>) it).name().equals(word)).findAny().orElse(null);
        } else if (name.equals("boolean")) {
            return word.matches("true|false") ? Boolean.valueOf(word) : null;
        } else if (name.equals("char") || name.equals("character")) {
            return word.length() == 1 ? word.charAt(0) : null;
        } else if (name.equals("long")) {
            return isWhole ? Long.valueOf(word) : null;
        }
        return name.equals("double") && word.matches("-?\\d+\\.?\\d*") ? Double.valueOf(word) : null;
    }

    /** Of an object that is no value and no collection, all that is told is that there is one. */
    private static String show(Object result, int depth) {
        StringJoiner items = new StringJoiner(", ", "[", "]");
        if (result == null || result instanceof Number || result instanceof Boolean
                || result instanceof Character || result instanceof Enum) {
            return String.valueOf(result);
        } else if (result instanceof String) {
            return "\"" + result + "\"";
        } else if (depth == MAX_DEPTH) {
            return "...";
        } else if (result instanceof Map) {
            return show(((Map<?, ?>) result).entrySet(), depth);
        } else if (result instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) result;
            return show(entry.getKey(), depth + 1) + "=" + show(entry.getValue(), depth + 1);
        } else if (result instanceof Optional) {
            ((Optional<?>) result).ifPresent(it -> items.add(show(it, depth + 1)));
        } else if (result instanceof Collection && result.getClass().getClassLoader() == null) {
            ((Collection<?>) result).forEach(it -> items.add(show(it, depth + 1)));
        } else if (result.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(result); i++) {
                items.add(show(Array.get(result, i), depth + 1));
            }
        } else {
            return result.getClass().getName().startsWith("java.util.Optional")
                    ? result.toString() : "an object";
        }
        return items.toString();
    }
}
