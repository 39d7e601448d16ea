/** Every arithmetic, comparison and conversion instruction, on the edges of each type. */
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 128, 65536, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final long[] LONGS = {0, 1, -1, 3, -9, 63, 64, 1L << 32, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1.5, 0.1, 3e9, -1e19, 1e300, Double.MIN_VALUE, Float.MIN_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static final StringBuilder line = new StringBuilder();

    static void put(long... values) {
        for (long value : values) {
            line.append(Long.toHexString(value)).append(' ');
        }
    }

    static void putReals(double... values) {
        for (double value : values) {
            put(Double.doubleToLongBits(value));
        }
    }

    static void putTests(boolean... values) {
        for (boolean value : values) {
            line.append(value ? 'T' : 'F');
        }
        System.out.println(line);
        line.setLength(0);
    }

    static void ints(int a, int b) {
        put(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, -a, (byte) a, (char) a, (short) a);
        put(a / 8, a % 8, a / 7, a % -7, a / -1, a % -1);
        try {
            put(a / b, a % b);
        } catch (ArithmeticException error) {
            line.append(error.getMessage());
        }
        putReals((float) a, (double) a);
        putTests(a < b, a <= b, a == b, a != b, a > b, a >= b, a < 0, a > 0, a == 0);
    }

    static void longs(long a, long b) {
        put(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, -a, (int) a, a / 10, a % 16, a / -1);
        try {
            put(a % b, a / b);
        } catch (ArithmeticException error) {
            line.append(error.getMessage());
        }
        putReals((float) a, (double) a);
        putTests(a < b, a <= b, a == b, a != b, a > b, a >= b);
    }

    static void floats(float a, float b) {
        putReals(a + b, a - b, a * b, a / b, a % b, -a, a * b + a, Math.min(a, b), Math.max(a, b), Math.abs(a));
        put((int) a, (long) a, (char) a, Math.round(a));
        putTests(a < b, a <= b, a == b, a != b, a > b, a >= b, !(a < b), !(a >= b));
    }

    static void doubles(double a, double b) {
        putReals(a + b, a - b, a * b, a / b, a % b, -a, a * b + a, (float) a, Math.min(a, b), Math.max(a, b));
        putReals(Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a), StrictMath.sin(a), StrictMath.pow(a, b));
        put((int) a, (long) a, (byte) a, Math.round(a));
        putTests(a < b, a <= b, a == b, a != b, a > b, a >= b, !(a < b), !(a >= b));
    }

    public static void main(String[] arguments) {
        for (int a : INTS) for (int b : INTS) ints(a, b);
        for (long a : LONGS) for (long b : LONGS) longs(a, b);
        for (double a : DOUBLES) for (double b : DOUBLES) floats((float) a, (float) b);
        for (double a : DOUBLES) for (double b : DOUBLES) doubles(a, b);
    }
}
