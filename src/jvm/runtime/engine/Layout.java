package cardring.engine;

import java.util.HashMap;
import java.util.Map;

/** What the rewriter found out about a program's sites and fields. */
public final class Layout {
    private static final int STEERS = 1;
    private static final int SUPPLIED = 2;
    private static final int ENDLESS = 4;

    private final byte[] sites;
    private final Map<String, Integer> fields = new HashMap<>();

    /**
     * @param sites the flags of each site
     * @param fields a line for each field: its class and name with a dot between, and its number
     */
    public Layout(byte[] sites, String fields) {
        this.sites = sites;
        fields.lines().map(line -> line.split(" "))
                .forEach(words -> this.fields.put(words[0], Integer.valueOf(words[1])));
    }

    public int siteCount() {
        return sites.length;
    }

    /** Whether what is read there can decide what the task does. A mere tally cannot. */
    boolean steers(int site) {
        return (sites[site] & STEERS) != 0;
    }

    /** Whether it is in the instructor's code. */
    boolean isSupplied(int site) {
        return (sites[site] & SUPPLIED) != 0;
    }

    /** Whether it is a loop that only an exception or an interrupt can end. */
    boolean isEndless(int site) {
        return (sites[site] & ENDLESS) != 0;
    }

    /** Null for a field that no hook watches. */
    Integer field(Class<?> owner, String name) {
        return fields.get(owner.getName() + "." + name);
    }
}
