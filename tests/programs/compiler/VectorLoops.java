// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Loops that run on vectors, at every length and alignment, and with arrays that overlap. */
public class VectorLoops {
    static final Random RANDOM = new Random(3);
    static final int SIZE = 110;

    static int ints(int[] a, int[] b, int from, int to, int shift, int factor) {
        for (int i = from; i < to; i++) {
            a[i] += (b[i + shift] * factor ^ a[i] >> 3) - (a[i] >>> 35 | b[i] << 2);
        }
        int sum = 5;
        for (int i = from; i < to; i++) {
            sum += a[i] & 0xfff0;
        }
        return sum;
    }

    static long widening(int[] a, byte[] b, char[] c, long[] d, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += a[i];
        }
        for (int i = from; i < to; i++) {
            a[i] = b[i] * c[i] + (b[i] & 0xff);
        }
        for (int i = from; i < to; i++) {
            d[i] = (d[i] << 7) - a[i] + (d[i] >>> 9) + sum + c[i] - (1L << 40);
        }
        return sum;
    }

    static void narrow(byte[] a, char[] b, boolean[] c, int from, int to, int key) {
        for (int i = from; i < to; i++) {
            a[i] = (byte) ((a[i] ^ key) - 3);
        }
        for (int i = from; i < to; i++) {
            b[i] = (char) (b[i] + a[i]);
        }
        for (int i = from; i < to; i++) {
            c[i] = key > 0;
        }
    }

    static void floating(double[] a, double[] b, float[] c, int from, int to, int shift, double factor) {
        for (int i = from; i < to; i++) {
            a[i + shift] = Math.sqrt(b[i]) * factor + b[40] / 8 - a[i + shift] / 3;
        }
        for (int i = from; i < to; i++) {
            c[i] = (c[i] + 0.25f) / (float) factor;
        }
    }

    public static void main(String[] arguments) {
        int[][] ints = {RANDOM.ints(SIZE).toArray(), RANDOM.ints(SIZE).toArray()};
        double[][] doubles = {RANDOM.doubles(SIZE).toArray(), RANDOM.doubles(SIZE).toArray()};
        long[] longs = RANDOM.longs(SIZE).toArray();
        byte[] bytes = new byte[SIZE];
        char[] chars = new char[SIZE];
        float[] floats = new float[SIZE];
        boolean[] flags = new boolean[SIZE];
        RANDOM.nextBytes(bytes);
        Hot.run("loops", round -> {
            int from = 2 + RANDOM.nextInt(20);
            int to = RANDOM.nextInt(SIZE - 2);
            int shift = RANDOM.nextInt(5) - 2;
            narrow(bytes, chars, flags, from, to, RANDOM.nextInt());
            doubles[0][round % SIZE] = RANDOM.nextDouble();
            floating(doubles[0], doubles[round % 2], floats, from, to, shift, 1 + RANDOM.nextDouble());
            Arrays.setAll(doubles[0], i -> Math.abs(doubles[0][i]));
            return List.of(ints(ints[0], ints[round % 2], from, to, shift, RANDOM.nextInt()), Arrays.hashCode(ints[0]),
                    widening(ints[0], bytes, chars, longs, from, to), Arrays.hashCode(longs), Arrays.hashCode(bytes),
                    Arrays.hashCode(flags), Arrays.hashCode(doubles[0]), Arrays.hashCode(floats));
        });
    }
}
