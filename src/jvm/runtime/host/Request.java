package cardring.host;

import cardring.engine.Delay;
import cardring.engine.Explorer;
import cardring.engine.Plan;
import cardring.engine.Priorities;
import cardring.engine.Script;
import cardring.engine.Strategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One run that cardring asks for, as some of these lines, ending with "run".
 *
 * <pre>
 * argument TEXT
 * explore STYLE SPURIOUS STALL_MILLIS OUTLASTS_SLEEPS
 * prioritise STYLE SPURIOUS
 * delay KIND THREAD SITE VISIT AMOUNT MILLIS
 * prefix THREAD...
 * test
 * run SEED MAX_OUTPUT_BYTES MAX_STEPS
 * </pre>
 */
final class Request {
    final List<String> arguments = new ArrayList<>();
    boolean isATest;
    long maxOutput;
    long maxSteps;

    private final List<Delay> script = new ArrayList<>();
    private List<Integer> prefix;
    private String[] rule = {"script"};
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
            case "explore":
            case "prioritise":
                rule = words;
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
        switch (rule[0]) {
            case "explore":
                return new Explorer(Explorer.Style.valueOf(rule[1]), seed, sites,
                        Boolean.parseBoolean(rule[2]), Integer.parseInt(rule[3]),
                        Boolean.parseBoolean(rule[4]));
            case "prioritise":
                return new Priorities(
                        Priorities.Style.valueOf(rule[1]), seed, Boolean.parseBoolean(rule[2]));
            default:
                return new Script(script);
        }
    }
}
