package cardring.model;

/** Replaces the JDK's class of Java 25, which would keep the first run's standard input. */
public final class IO {
    private IO() {}

    public static void print(Object text) {
        System.out.print(text);
    }

    public static void println(Object text) {
        System.out.println(text);
    }

    public static void println() {
        System.out.println();
    }

    public static String readln() {
        return new Console().readLine();
    }

    public static String readln(String prompt) {
        print(prompt);
        return readln();
    }
}
