package cardring.host;

import cardring.engine.Delay;
import cardring.engine.Odds;
import cardring.engine.Plan;
import cardring.engine.Script;
import cardring.engine.Strategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One run that cardring asks for, as some of these lines, ending with "run".
 *
 * <pre>
 * argument TEXT
 * odds KIND TIMING MILLIS PAUSES SHUFFLED_WAKES SPURIOUS
 * chance SITE ONE_IN VISITS PAUSES LEAST_STEPS TOO_MANY_STEPS
 * delay KIND THREAD SITE VISIT AMOUNT MILLIS
 * prefix THREAD...
 * unshuffled LENGTH
 * test
 * run SEED MAX_OUTPUT_BYTES MAX_STEPS
 * </pre>
 */
final class Request {
    final List<String> arguments = new ArrayList<>();
    int unshuffled;
    boolean isATest;
    long maxOutput;
    long maxSteps;

    private final List<Delay> script = new ArrayList<>();
    private List<Integer> prefix;
    private final List<int[]> chances = new ArrayList<>();
    private String[] odds;
    private long seed;

    /** Null if there are no more. */
    static Request receive(Channel channel) throws IOException {
        Request request = new Request();
        for (String line = channel.receive(); line != null; line = channel.receive()) {
            if (request.isEndedBy(line)) {
                return request;
            }
        }
        return null;
    }

    private boolean isEndedBy(String line) throws IOException {
        String[] words = line.split(" ");
        switch (words[0]) {
            case "argument":
                arguments.add(line.substring("argument ".length()));
                return false;
            case "odds":
                odds = words;
                return false;
            case "chance":
                int[] numbers = new int[words.length - 1];
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] = Integer.parseInt(words[i + 1]);
                }
                chances.add(numbers);
                return false;
            case "delay":
                script.add(new Delay(Delay.Kind.valueOf(words[1]), Integer.parseInt(words[2]),
                        Integer.parseInt(words[3]), Integer.parseInt(words[4]),
                        Integer.parseInt(words[5]), Integer.parseInt(words[6])));
                return false;
            case "prefix":
                prefix = new ArrayList<>();
                for (int i = 1; i < words.length; i++) {
                    prefix.add(Integer.valueOf(words[i]));
                }
                return false;
            case "unshuffled":
                unshuffled = Integer.parseInt(words[1]);
                return false;
            case "test":
                isATest = true;
                return false;
            case "run":
                seed = Long.parseUnsignedLong(words[1]);
                maxOutput = Long.parseLong(words[2]);
                maxSteps = Long.parseLong(words[3]);
                return true;
            default:
                throw new IOException("unknown request: " + line);
        }
    }

    Plan plan(int sites) {
        return new Plan(prefix, seed, strategy(sites));
    }

    private Strategy strategy(int sites) {
        if (odds == null) {
            return new Script(script);
        }
        Odds it = new Odds(seed, sites, Delay.Kind.valueOf(odds[1]),
                Odds.Timing.values()[Integer.parseInt(odds[2])], Integer.parseInt(odds[3]),
                Integer.parseInt(odds[4]), Integer.parseInt(odds[5]), Boolean.parseBoolean(odds[6]));
        chances.forEach(row -> it.chances[row[0]] = Arrays.copyOfRange(row, 1, row.length));
        return it;
    }
}
