// options: -Xmx400m
// vitro: -Xmn8m
// modes: default compiled+collecting
// collect-every: 50000
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;

/** A new large array takes the memory of dead ones, and never that of one that anything still holds. */
public class LargeArrays {
    static final int STRIDE = 509, SIZE = 2 << 20;
    static final Object[] TABLE = new Object[5000];
    static final Random RANDOM = new Random(1);
    static long[] inStatic;

    static class Box {
        long[] array;
    }

    static long[] make(long stamp) {
        long[] array = new long[SIZE + RANDOM.nextInt(3) * RANDOM.nextInt(3) * (RANDOM.nextBoolean() ? 1 : 300_000)];
        for (int i = 0; i < array.length; i += STRIDE) {
            if (array[i] != 0) {
                throw new AssertionError("a new array is not zero at " + i);
            }
            array[i] = stamp;
        }
        return array;
    }

    static boolean isIntact(long[] array, long stamp) {
        boolean intact = true;
        for (int i = 0; i < array.length; i += STRIDE) {
            intact &= array[i] == stamp;
        }
        return intact;
    }

    static void churn() {
        for (int i = 0; i < 6; i++) {
            make(-1);
        }
    }

    /** Leaves the only reference to a new array in one kind of place. */
    static Supplier<long[]> hold(String place, Box old, long stamp) {
        switch (place) {
            case "static field" -> inStatic = make(stamp);
            case "old object" -> old.array = make(stamp);
            case "old array" -> System.arraycopy(new Object[] {make(stamp)}, 0, TABLE, 3000, 1);
            case "many places" -> Arrays.fill(TABLE, make(stamp));
            case "soft reference" -> {
                return new SoftReference<>(make(stamp))::get;
            }
            case "promoted object" -> { // it overflows the survivor space
                long[] array = make(stamp);
                Object[] wide = new Object[1 << 20];
                wide[wide.length - 1] = array;
                return () -> (long[]) wide[wide.length - 1];
            }
            default -> {
                long[] array = make(stamp);
                return () -> array;
            }
        }
        return () -> place.equals("static field") ? inStatic : place.equals("old object") ? old.array : (long[]) TABLE[3000];
    }

    static long fullCollections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().filter(bean -> bean.getName().equals("MarkSweepCompact"))
                .mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    public static void main(String[] arguments) {
        Box old = new Box();
        for (int i = 0; i < 5; i++) { // until the box and the table are old
            churn();
        }
        long stamp = 0;
        for (String place : new String[] {"static field", "old object", "old array", "young object", "promoted object", "soft reference", "many places"}) {
            System.gc();
            churn();
            Supplier<long[]> holder = hold(place, old, ++stamp);
            churn();
            System.out.println(place + " " + isIntact(holder.get(), stamp));
            inStatic = old.array = null;
            Arrays.fill(TABLE, null);
        }
        long[] local = make(++stamp);
        churn();
        System.out.println("local " + isIntact(local, stamp));

        fullCollections();
        System.gc();
        long before = fullCollections();
        for (int i = 0; i < 75; i++) { // three times the whole heap
            inStatic = new long[SIZE];
        }
        System.out.println("needed few full collections " + (fullCollections() - before <= 1));
    }
}
