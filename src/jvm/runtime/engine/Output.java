package cardring.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The lines of text that the program puts together or writes, each with its task and site.
 *
 * <p>Text is noted where it is made, not where it reaches a file: a buffer, a logging method or
 * another thread often stands between the two.
 */
final class Output {
    /** Every line is kept until there are this many, and then only those not seen before. */
    private static final int MAX_IN_ORDER = 2_000;
    private static final int MAX_LINES = 6_000;
    private static final int MAX_LENGTH = 240;
    /** Of a longer text only the end is looked at, since a log may be built up by appending. */
    private static final int MAX_TEXT = 2_048;

    /** Each is a task, a site, a text and a place in the history. Names would double the report. */
    final List<List<Object>> lines = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    void add(Task me, int site, String text) {
        int start = Math.max(0, text.length() - MAX_TEXT);
        while (start < text.length() && lines.size() < MAX_LINES) {
            int newline = text.indexOf('\n', start);
            int end = newline < 0 ? text.length() : newline;
            addLine(me, site, text.substring(start, Math.min(end, start + MAX_LENGTH)).trim());
            start = end + 1;
        }
    }

    private void addLine(Task me, int site, String line) {
        if (!hasLetter(line) || line.equals(me.lastLine)) {
            return;
        }
        me.lastLine = line;
        if (seen.add(line) || lines.size() < MAX_IN_ORDER) {
            lines.add(List.of(me.index, site, line, me.history.events));
        }
    }

    private static boolean hasLetter(String line) {
        for (int i = 0; i < line.length(); i++) {
            if (Character.isLetter(line.charAt(i))) {
                return true;
            }
        }
        return false;
    }
}
