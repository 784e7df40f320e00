package cardring.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import cardring.engine.Ending;
import cardring.engine.Reason;
import cardring.engine.Task;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** The standard streams of one run. A read is answered by cardring, from what has been printed. */
final class Terminal {
    private static final String LINE = "line ";
    private static final String END = "end";

    private final Channel channel;
    private final Allowance allowance;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Terminal(Channel channel, Allowance allowance, boolean keepsErrors) {
        this.channel = channel;
        this.allowance = allowance;
        OutputStream screen = new Screen();
        System.setIn(new Keyboard());
        System.setOut(new PrintStream(screen, true, UTF_8));
        System.setErr(new PrintStream(keepsErrors ? screen : new Sink(), true, UTF_8));
    }

    /** What has been printed since this was last called. */
    String takeText() {
        String text = printed.toString(UTF_8);
        printed.reset();
        return text;
    }

    /** Keeps all that is printed, unless that is past the allowance and files are the record. */
    private final class Screen extends OutputStream {
        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            Task me = Task.current();
            me.printed();
            printed.write(bytes, offset, length);
            if (printed.size() > allowance.bytes) {
                if (!allowance.haveFilesGrown()) {
                    throw me.scheduler.end(Ending.ENDLESS);
                }
                byte[] all = printed.toByteArray();
                printed.reset();
                printed.write(all, all.length / 2, all.length - all.length / 2);
            }
        }
    }

    /** Drops what is printed, though printing still shows that the program is getting on. */
    private static final class Sink extends OutputStream {
        @Override
        public void write(int b) {
            Task.current().printed();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            Task.current().printed();
        }
    }

    /** Gives a line at most to each read, as a terminal does, so each prompt can have a reader. */
    private final class Keyboard extends InputStream {
        /** Readers ask a few times after each read. A program that asks more often is polling. */
        private static final int MAX_GLANCES = 8;

        private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);
        private int glances;
        private boolean isRefused;
        private boolean hasEnded;
        private boolean isClosed;

        /** Closing a Scanner closes this too, and the next Scanner then finds nothing. */
        @Override
        public void close() {
            isClosed = true;
        }

        @Override
        public int available() throws IOException {
            checkOpen();
            if (line.available() == 0 && !isRefused && ++glances > MAX_GLANCES) {
                ask();
            }
            Task me = Task.current();
            me.pollsInput = isRefused;
            if (!isRefused) {
                me.markNondeterministic();
            }
            return line.available();
        }

        @Override
        public int read() throws IOException {
            return typed().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return length == 0 ? 0 : typed().read(into, offset, length);
        }

        private ByteArrayInputStream typed() throws IOException {
            checkOpen();
            glances = 0;
            if (line.available() == 0 && !hasEnded && !ask() && !hasEnded) {
                Task.current().awaitUninterruptibly(Reason.INPUT, () -> false);
            }
            return line;
        }

        private void checkOpen() throws IOException {
            if (isClosed) {
                throw new IOException("Stream closed");
            }
        }

        /** Whether cardring has a line to type. */
        private boolean ask() throws IOException {
            Task.current();
            channel.send("ask", takeText());
            String answer = channel.receive();
            isRefused = answer == null || !answer.startsWith(LINE);
            hasEnded = END.equals(answer);
            if (!isRefused) {
                byte[] bytes = (answer.substring(LINE.length()) + "\n").getBytes(UTF_8);
                line = new ByteArrayInputStream(bytes);
            }
            return !isRefused;
        }
    }
}
