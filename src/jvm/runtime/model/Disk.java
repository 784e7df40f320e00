package cardring.model;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Arrays;

/** Stands in for the methods on files whose results would differ from one run to the next. */
public final class Disk {
    private Disk() {}

    public static String[] list(File folder) {
        return sorted(folder.list());
    }

    public static File[] listFiles(File folder) {
        return sorted(folder.listFiles());
    }

    public static void deleteOnExit(File file) {
        Process.current().deletedOnExit.add(file);
    }

    public static File createTempFile(String prefix, String suffix) throws IOException {
        return createTempFile(prefix, suffix, (File) null);
    }

    public static File createTempFile(String prefix, String suffix, File folder)
            throws IOException {
        if (prefix.length() < 3) {
            throw new IllegalArgumentException("Prefix string \"" + prefix + "\" too short");
        }
        Path within = folder == null ? temporaryFolder() : folder.toPath();
        return createTempFile(within, prefix, suffix).toFile();
    }

    public static Path createTempFile(String prefix, String suffix, FileAttribute<?>... attributes)
            throws IOException {
        return createTempFile(temporaryFolder(), prefix, suffix, attributes);
    }

    public static Path createTempFile(
            Path folder, String prefix, String suffix, FileAttribute<?>... attributes)
            throws IOException {
        String name = freshName(prefix) + (suffix == null ? ".tmp" : suffix);
        return Files.createFile(folder.resolve(name), attributes);
    }

    public static Path createTempDirectory(String prefix, FileAttribute<?>... attributes)
            throws IOException {
        return createTempDirectory(temporaryFolder(), prefix, attributes);
    }

    public static Path createTempDirectory(
            Path folder, String prefix, FileAttribute<?>... attributes) throws IOException {
        return Files.createDirectory(folder.resolve(freshName(prefix)), attributes);
    }

    private static Path temporaryFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    private static String freshName(String prefix) {
        String digits = Long.toUnsignedString(new SeededRandom().nextLong());
        return prefix == null ? digits : prefix + digits;
    }

    private static <T> T[] sorted(T[] entries) {
        if (entries != null) {
            Arrays.sort(entries);
        }
        return entries;
    }
}
