package cardring.host;

import cardring.engine.Explorer;
import cardring.engine.Delay;
import cardring.engine.Report;
import cardring.engine.Scheduler;
import cardring.engine.Script;
import cardring.engine.Strategy;
import cardring.engine.Supervisor;
import cardring.model.ManagedThread;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs one program many times in one JVM, as cardring asks.
 *
 * <p>The arguments are the bundle of rewritten classes, the number of sites, the main class and the
 * class path. Each request is some of these lines, ending with "run":
 *
 * <pre>
 * argument TEXT
 * explore STYLE SPURIOUS STALL_MILLIS
 * delay THREAD SITE VISIT STEPS MILLIS
 * trace
 * run SEED MAX_OUTPUT_BYTES
 * </pre>
 */
public final class Host {
    /** Files that the program left open are closed by a collection, once there are this many. */
    private static final int MAX_OPEN_FILES = 200;

    private final Channel channel = new Channel();
    private final Map<String, byte[]> classes;
    private final int sites;
    private final String mainClass;
    private final URL[] classPath;

    private Host(String[] args) throws IOException {
        classes = ProgramLoader.readBundle(args[0]);
        sites = Integer.parseInt(args[1]);
        mainClass = args[2];
        classPath = new URL[args.length - 3];
        for (int i = 0; i < classPath.length; i++) {
            classPath[i] = new File(args[i + 3]).toURI().toURL();
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Host host = new Host(args);
        while (host.serve()) {
            String[] open = new File("/dev/fd").list();
            if (open == null || open.length > MAX_OPEN_FILES) {
                System.gc();
            }
        }
    }

    /** Answers one request. False if there are no more. */
    private boolean serve() throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>();
        List<Delay> script = new ArrayList<>();
        String[] explore = null;
        boolean traced = false;
        for (String line = channel.receive(); line != null; line = channel.receive()) {
            String[] words = line.split(" ");
            switch (words[0]) {
                case "argument":
                    arguments.add(line.substring("argument ".length()));
                    break;
                case "explore":
                    explore = words;
                    break;
                case "delay":
                    script.add(new Delay(Integer.parseInt(words[1]), Integer.parseInt(words[2]),
                            Integer.parseInt(words[3]), Integer.parseInt(words[4]), Integer.parseInt(words[5])));
                    break;
                case "trace":
                    traced = true;
                    break;
                case "run":
                    long seed = Long.parseUnsignedLong(words[1]);
                    Allowance allowance = new Allowance(Long.parseLong(words[2]));
                    Strategy strategy = explore == null ? new Script(script) : explorer(explore, seed);
                    run(new Scheduler(seed, strategy, sites, traced, allowance::areFilesTooLarge),
                            allowance, arguments);
                    return true;
                default:
                    throw new IOException("unknown request: " + line);
            }
        }
        return false;
    }

    private Strategy explorer(String[] words, long seed) {
        return new Explorer(Explorer.Style.valueOf(words[1]), seed, sites, Boolean.parseBoolean(words[2]),
                Integer.parseInt(words[3]));
    }

    private void run(Scheduler scheduler, Allowance allowance, List<String> arguments)
            throws IOException, InterruptedException {
        Terminal terminal = new Terminal(channel, allowance);
        try (ProgramLoader loader = new ProgramLoader(classes, classPath)) {
            Launcher launcher = new Launcher(loader, mainClass, arguments.toArray(new String[0]));
            Report report = Supervisor.run(ManagedThread.main(scheduler, launcher, loader));
            if (report.refusal() != null) {
                channel.send("unsupported", report.refusal());
            } else {
                channel.send("history", report.outcome().put("console", terminal.takeText()));
            }
        }
    }
}
