/** Philosophers who dine for ever. Each takes the left fork first, so all can be left waiting. */
public final class Dining {
    private Dining() {}

    private static void dine(int seat, Object first, Object second) {
        while (true) {
            synchronized (first) {
                synchronized (second) {
                    System.out.println("philosopher " + seat + " eats");
                }
            }
        }
    }

    public static void main(String[] args) {
        Object[] forks = {new Object(), new Object(), new Object()};
        for (int i = 0; i < forks.length; i++) {
            int seat = i;
            int left = i;
            int right = (i + 1) % forks.length;
            new Thread(() -> dine(seat, forks[left], forks[right]), "philosopher " + i).start();
        }
    }
}
