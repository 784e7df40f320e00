import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Runs the players in a pool that has a thread for each. */
final class Crew {
    private Crew() {}

    static void runAll(List<Player> players) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(players.size());
        players.forEach(pool::execute);
        pool.shutdown();
        if (!pool.awaitTermination(1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("the game did not end");
        }
    }
}
