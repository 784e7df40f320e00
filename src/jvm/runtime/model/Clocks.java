package cardring.model;

import cardring.engine.Task;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;

/** Stands in for the ways of asking the time. Every run starts at the same moment. */
public final class Clocks extends Clock {
    private static final Instant START = Instant.ofEpochSecond(1_700_000_000L);

    private final ZoneId zone;

    private Clocks(ZoneId zone) {
        this.zone = zone;
    }

    public static long nanoTime() {
        return Task.current().askTime();
    }

    public static long currentTimeMillis() {
        return systemUTC().millis();
    }

    public static Calendar getInstance() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static Clock system(ZoneId zone) {
        return new Clocks(zone);
    }

    public static Clock systemUTC() {
        return system(ZoneOffset.UTC);
    }

    public static Clock systemDefaultZone() {
        return systemUTC();
    }

    @Override
    public Instant instant() {
        return START.plusNanos(nanoTime());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return system(other);
    }
}
