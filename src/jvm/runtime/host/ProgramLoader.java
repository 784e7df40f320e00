package cardring.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import cardring.engine.Report;
import cardring.engine.Statics;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.HashMap;
import java.util.Map;

/** Defines the rewritten classes. */
final class ProgramLoader extends SecureClassLoader {
    final Statics.Initialisers initialisers = new Statics.Initialisers(this);

    private final Map<String, byte[]> classes;
    private final CodeSource source;

    ProgramLoader(Map<String, byte[]> classes, Libraries libraries) {
        super(Report.PROGRAM, libraries);
        this.classes = classes;
        source = new CodeSource(libraries.getURLs()[0], (CodeSigner[]) null);
        setPackageAssertionStatus("cardring", false);
    }

    /** Reads a count, and then a name and a class file for each, all with lengths in front. */
    static Map<String, byte[]> readBundle(String path) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(new FileInputStream(path)))) {
            for (int left = in.readInt(); left > 0; left--) {
                String name = new String(in.readNBytes(in.readInt()), UTF_8);
                classes.put(name.replace('/', '.'), in.readNBytes(in.readInt()));
            }
        }
        return classes;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            return getParent().loadClass(name);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length, source);
    }
}
