import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Prints how many games the warmed-up solution in tests/wing/standalone plays a CPU second, and its wins. */
final class WarmWing {
    private WarmWing() {}

    public static void main(String[] args) {
        Style style = Style.valueOf(args[0]);
        int games = Integer.parseInt(args[1]);
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        double best = 0;
        int won = 0;
        // The first pass warms it up, and the best pass counts.
        for (int pass = 0; pass < 3; pass++) {
            long start = clock.getCurrentThreadCpuTime();
            won = 0;
            for (int seed = 1; seed <= games; seed++) {
                won += style.play(seed) ? 1 : 0;
            }
            best = Math.max(best, games * 1e9 / (clock.getCurrentThreadCpuTime() - start));
        }
        System.out.println(best + " " + won);
    }
}
