package cardring.model;

import cardring.engine.Task;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;

/** Stands in for the ways of asking the time. Every run starts at the same moment. */
public final class Clocks {
    private static final Instant START = Instant.ofEpochSecond(1_700_000_000L);

    private Clocks() {}

    public static long nanoTime() {
        return Task.current().askTime();
    }

    public static long currentTimeMillis() {
        return OfInstant.now().toEpochMilli();
    }

    // The methods differ only in what they return, so each needs a class of its own.

    public static final class OfInstant {
        private OfInstant() {}

        public static Instant now() {
            return START.plusNanos(nanoTime());
        }
    }

    public static final class OfDateTime {
        private OfDateTime() {}

        public static LocalDateTime now() {
            return LocalDateTime.ofInstant(OfInstant.now(), ZoneOffset.UTC);
        }
    }

    public static final class OfDate {
        private OfDate() {}

        public static LocalDate now() {
            return OfDateTime.now().toLocalDate();
        }
    }

    public static final class OfTime {
        private OfTime() {}

        public static LocalTime now() {
            return OfDateTime.now().toLocalTime();
        }
    }

    public static final class OfZonedDateTime {
        private OfZonedDateTime() {}

        public static ZonedDateTime now() {
            return OfInstant.now().atZone(ZoneOffset.UTC);
        }
    }

    public static final class OfCalendar {
        private OfCalendar() {}

        public static Calendar getInstance() {
            Calendar calendar = Calendar.getInstance();
            calendar.setTimeInMillis(currentTimeMillis());
            return calendar;
        }
    }

    /** What the program gets for {@code new Date}. */
    public static class Date extends java.util.Date {
        private static final long serialVersionUID = 1L;

        public Date() {
            super(currentTimeMillis());
        }

        public Date(long millis) {
            super(millis);
        }
    }
}
