/** Two threads add to one count, and an addition can be lost. */
public final class Counter {
    private static int count;

    private Counter() {}

    private static void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Counter::add);
        other.start();
        add();
        other.join();
        assert count == Integer.parseInt(args[0]) : "the count is " + count;
    }
}
