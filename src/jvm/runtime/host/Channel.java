package cardring.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import cardring.engine.Json;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;

/** The pipes to cardring: lines of words come in, and lines of JSON go out. */
final class Channel {
    /** Sets our lines apart from anything that the JVM itself prints. */
    private static final String MARK = "\ncardring:";

    private final BufferedReader in = new BufferedReader(
            new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    /** Null once cardring has hung up. */
    String receive() throws IOException {
        return in.readLine();
    }

    void send(String kind, Object content) throws IOException {
        out.write((MARK + new Json().put(kind, content) + "\n").getBytes(UTF_8));
    }
}
