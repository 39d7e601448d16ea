package kit;

/** What random code works on. Everything that it computes ends up in `digest`. */
public class World implements Comparable<Object> {
    public static long digest;
    public static int staticI;
    public static volatile long staticJ;
    public static float staticF;
    public static double staticD;
    public static Object staticA;

    public boolean fieldZ;
    public byte fieldB;
    public char fieldC;
    public short fieldS;
    public volatile int fieldI;
    public long fieldJ;
    public float fieldF;
    public double fieldD;
    public Object fieldA;

    public World(int seed) {
        fieldI = seed;
        fieldJ = seed * 77L;
    }

    public int step(int by) {
        return fieldI += by;
    }

    @Override
    public int compareTo(Object other) {
        return other == this ? 0 : fieldB + 1;
    }

    public static class Halving extends World {
        public Halving(int seed) {
            super(seed);
        }

        @Override
        public synchronized int step(int by) {
            return fieldI / (by & 15);
        }
    }

    public static final class Counting extends Halving {
        public Counting(int seed) {
            super(seed);
        }

        @Override
        public int step(int by) {
            fieldA = new int[by & 3];
            return super.step(by | 1);
        }

        @Override
        public int compareTo(Object other) {
            return other == null ? -1 : fieldS++;
        }
    }

    public static void take(long value) {
        digest = digest * 1_000_003 + value;
    }

    public static void take(int value) {
        take((long) value);
    }

    public static void take(float value) {
        take(Float.floatToIntBits(value));
    }

    public static void take(double value) {
        take(Double.doubleToLongBits(value));
    }

    public static void take(Object value) {
        take(summary(value));
    }

    public static long summary(Object value) {
        return value == null ? 0 : value instanceof World world ? world.fieldI + world.fieldJ : value.getClass().getName().hashCode();
    }
}
