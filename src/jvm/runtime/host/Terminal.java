package cardring.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import cardring.engine.Reason;
import cardring.engine.Task;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** The standard streams of one run. A read is answered by cardring, from what has been printed. */
final class Terminal {
    private static final String LINE = "line ";

    private final Channel channel;
    private final Screen screen = new Screen();

    Terminal(Channel channel) {
        this.channel = channel;
        System.setIn(new Keyboard());
        System.setOut(new PrintStream(screen, true, UTF_8));
        System.setErr(new PrintStream(screen, true, UTF_8));
    }

    /** The end of what has been printed since this was last called. */
    String takeText() {
        return screen.take();
    }

    /** Keeps the last of the output, since a busy-wait may print without end. */
    private static final class Screen extends OutputStream {
        private static final int KEPT = 16_384;

        private final byte[] bytes = new byte[2 * KEPT];
        private int size;

        @Override
        public void write(int b) {
            if (size == bytes.length) {
                System.arraycopy(bytes, KEPT, bytes, 0, KEPT);
                size = KEPT;
            }
            bytes[size++] = (byte) b;
        }

        String take() {
            String text = new String(bytes, 0, size, UTF_8);
            size = 0;
            return text;
        }
    }

    /** Gives at most a line to each read, as a terminal does, so a new reader for each prompt works. */
    private final class Keyboard extends InputStream {
        /** Readers ask after each read. Far more than that is a program that polls its input. */
        private static final int MAX_GLANCES = 32;

        private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);
        private int glances;

        @Override
        public int available() {
            if (++glances > MAX_GLANCES) {
                throw Task.current().scheduler.unsupported("it polls its input");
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
            glances = 0;
            if (line.available() == 0) {
                Task me = Task.current();
                channel.send("ask", takeText());
                String answer = channel.receive();
                if (answer == null || !answer.startsWith(LINE)) {
                    me.awaitUninterruptibly(Reason.INPUT, null, () -> false);
                }
                line = new ByteArrayInputStream((answer.substring(LINE.length()) + "\n").getBytes(UTF_8));
            }
            return line;
        }
    }
}
