package cardring.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import cardring.engine.Budget;
import cardring.engine.Carriers;
import cardring.engine.History;
import cardring.engine.Json;
import cardring.engine.Layout;
import cardring.engine.Report;
import cardring.engine.Scheduler;
import cardring.engine.Statics;
import cardring.engine.Supervisor;
import cardring.model.ManagedThread;
import cardring.model.Process;
import cardring.model.SeededRandom;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URL;
import java.util.Map;

/**
 * Runs one program many times in one JVM, as cardring asks.
 *
 * <p>The arguments are the bundle of rewritten classes, the file for each run's history, how many
 * threads the program may have at once, whether each run needs new classes and threads, the main
 * class and the class path.
 */
public final class Host {
    /** Files that the program left open are closed by a collection, once there are this many. */
    private static final int MAX_OPEN_FILES = 200;
    /** They are counted after so many runs. */
    private static final int RUNS_A_COUNT = 4;

    private final Channel channel = new Channel();
    private final Map<String, byte[]> classes;
    private final Layout layout;
    private final String historyFile;
    private final int maxThreads;
    private final boolean keepsState;
    private final Carriers carriers;
    private final String mainClass;
    private final Libraries libraries;
    private ProgramLoader loader;

    private Host(String[] args) throws IOException {
        classes = ProgramLoader.readBundle(args[0]);
        layout = new Layout(classes.remove(".sites"), new String(classes.remove(".fields"), UTF_8));
        historyFile = args[1];
        maxThreads = Integer.parseInt(args[2]);
        keepsState = Boolean.parseBoolean(args[3]);
        carriers = new Carriers(!keepsState);
        mainClass = args[4];
        URL[] classPath = new URL[args.length - 5];
        for (int i = 0; i < classPath.length; i++) {
            classPath[i] = new File(args[i + 5]).toURI().toURL();
        }
        libraries = new Libraries(new String(classes.remove(".libraries"), UTF_8), classPath);
        loader = new ProgramLoader(classes, libraries);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Host host = new Host(args);
        host.channel.send("ready", null);
        int runs = 0;
        for (Request request; (request = Request.receive(host.channel)) != null; ) {
            host.run(request);
            if (++runs % RUNS_A_COUNT == 0 && hasManyFilesOpen()) {
                System.gc();
            }
        }
    }

    private static boolean hasManyFilesOpen() {
        String[] open = new File("/dev/fd").list();
        return open == null || open.length > MAX_OPEN_FILES;
    }

    private void run(Request request) throws IOException, InterruptedException {
        Allowance allowance = new Allowance(request.maxOutput);
        Budget budget = new Budget(request.maxSteps, maxThreads, allowance::areFilesTooLarge);
        History history = new History(new FileOutputStream(historyFile));
        Scheduler scheduler = new Scheduler(request.plan(layout.siteCount()), layout, history,
                budget, new Statics(loader.initialisers), carriers);
        Terminal terminal = new Terminal(channel, allowance, !request.isATest);
        Process process = Process.open(scheduler, loader);
        SeededRandom.unshuffled = request.unshuffled;
        loader.setDefaultAssertionStatus(request.isATest);
        Launcher launcher =
                new Launcher(loader, mainClass, request.arguments.toArray(new String[0]));
        Report report = Supervisor.run(ManagedThread.main(scheduler, launcher, loader));
        boolean isClean = Supervisor.unwind(report);
        history.close();
        if (keepsState) {
            loader = new ProgramLoader(classes, libraries);
        }
        if (isClean) {
            process.close();
        }
        if (report.refusal() != null) {
            channel.send("unsupported", report.refusal());
        } else {
            Json facts = report.facts().put("console", terminal.takeText());
            channel.send("ran", new Json().put("history", facts).put("clean", isClean));
        }
    }
}
