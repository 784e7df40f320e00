package cardring.host;

import java.io.File;

/** How much one run may write, to its files or to the console. */
final class Allowance {
    /** The folder that holds the working folder, since programs write beside it too. */
    private static final File STAGE = new File("..");

    final long bytes;
    private final long given = size(STAGE);

    Allowance(long bytes) {
        this.bytes = bytes;
    }

    boolean haveFilesGrown() {
        return size(STAGE) > given;
    }

    boolean areFilesTooLarge() {
        return size(STAGE) - given > bytes;
    }

    private static long size(File file) {
        File[] entries = file.listFiles();
        if (entries == null) {
            return file.length();
        }
        long total = 0;
        for (File entry : entries) {
            total += size(entry);
        }
        return total;
    }
}
