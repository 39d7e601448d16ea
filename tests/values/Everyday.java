import java.io.File;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** Seeded random values of the library's everyday classes. For each it prints the library's own text. */
public class Everyday {
    static final List<Object> all = new ArrayList<>();
    static Object[] samples;

    static void add(Object value, Object text) {
        all.add(value);
        System.out.println(text);
    }

    static void plain(Object... values) {
        for (Object value : values) add(value, value);
    }

    static void quoted(Object... values) {
        for (Object value : values) add(value, "\"" + value + "\"");
    }

    /** Of any size and sign, and often round. */
    static long any(Random random, int bits) {
        long unit = new long[] {1, 1, 60, 1000, 3600, 1000000}[random.nextInt(6)];
        return (random.nextLong() >> (64 - bits + random.nextInt(bits))) / unit * unit;
    }

    static void addTimes(Random random) {
        Instant instant = Instant.ofEpochSecond(any(random, 44), any(random, 32));
        ZoneId zone = ZoneId.of(new String[] {"Z", "-03:30", "UTC", "Europe/Paris"}[random.nextInt(4)]);
        ZonedDateTime time = instant.atZone(zone);
        plain(instant, zone, time, time.toOffsetDateTime(), time.toOffsetDateTime().toOffsetTime(), time.toLocalDateTime(),
                time.toLocalDate(), time.toLocalTime(), Year.from(time), YearMonth.from(time), MonthDay.from(time),
                Duration.ofSeconds(any(random, 40), any(random, 32)),
                Period.of((int) any(random, 8), (int) any(random, 5), (int) any(random, 12)),
                new UUID(any(random, 64), random.nextLong()));
        Date date = Date.from(instant);
        add(date, date.toInstant());
        java.sql.Timestamp stamp = java.sql.Timestamp.from(instant);
        add(stamp, stamp.toInstant());
    }

    static void stop() {}

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < 30; i++) addTimes(random);
        plain(Instant.MIN, Instant.MAX, LocalDateTime.MIN, LocalDateTime.MAX, Duration.ZERO, Duration.ofMillis(-1),
                Duration.ofMillis(-60_000), Duration.ofMillis(-59_500), Duration.ofMillis(-60_500),
                Duration.ofSeconds(Long.MIN_VALUE), Period.ZERO);
        LongAdder adder = new LongAdder();
        adder.add(-7);
        DoubleAdder doubles = new DoubleAdder();
        doubles.add(0.25);
        plain(new AtomicInteger(-3), new AtomicLong(1L << 40), new AtomicBoolean(true), adder, doubles,
                new LongAccumulator(Math::max, 5), Locale.CANADA_FRENCH, Locale.GERMAN, Currency.getInstance("EUR"),
                StandardCharsets.UTF_8);
        URI page = URI.create("https://ann@example.com:8080/a/b%20c?q=1#top");
        quoted(new File("/tmp/größe.txt"), Path.of("/tmp/größe.txt"), Path.of("a", "b").resolve("c").getParent(),
                FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"), page, page.toURL(),
                URI.create("mailto:ann@example.com"), new File("/tmp").toURI().toURL());
        // Asking these for their text would store it in them.
        add(page.resolve("../d?x#y"), "\"" + page.resolve("../d?x#y") + "\"");
        add(URI.create("file:/a/./b").normalize(), "\"file:/a/b\"");
        add(Path.of("/tmp/größe/x").getParent(), "\"/tmp/größe\"");
        samples = all.toArray();
        stop();
    }
}
