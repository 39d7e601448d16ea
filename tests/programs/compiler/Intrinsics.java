// vitro: -Xbatch -XX:+VerifyGraphs
// collect-every: 20000
import hot.Hot;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** The library methods that the compiler replaces, on ordinary and extreme values. */
public class Intrinsics {
    static final Random RANDOM = new Random(7);
    static final long[] LONGS = {0, 1, -1, 7, -7, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 0.5, -2.5, 3e9, -3e19, Double.NaN, Double.POSITIVE_INFINITY};
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    static long anyLong() {
        return RANDOM.nextBoolean() ? LONGS[RANDOM.nextInt(LONGS.length)] : RANDOM.nextLong() >> RANDOM.nextInt(64);
    }

    static String anyText(int round) {
        char[] text = new char[RANDOM.nextInt(40)];
        for (int i = 0; i < text.length; i++) {
            text[i] = RANDOM.nextInt(60) != 0 ? (char) ('a' + RANDOM.nextInt(2)) : round % 3 == 0 ? '\u20ac' : '\u00e9';
        }
        return new String(text);
    }

    static Object integers(long a, long b) {
        int i = (int) a;
        return Arrays.hashCode(new long[] {a / 7, a % 10, a / 8, a % 16, a / 1_000_000_007L, a / Long.MAX_VALUE, i / 3, i % 641,
            i % 8 == 0 ? 1 : 2, a % 2 != 0 ? 3 : 4, (i & 0xffff) / 10, (i >>> 3) % 4, i % (1 << 30),
            i / 4, i % 2, i / Integer.MAX_VALUE, i / -5, Math.abs(a), Math.abs(i), Math.min(i, (int) b), Math.max(i, 0),
            Math.multiplyHigh(a, b), Long.numberOfLeadingZeros(a), Integer.numberOfLeadingZeros(i),
            Long.numberOfTrailingZeros(a), Integer.bitCount(i), Long.reverseBytes(a), Integer.reverseBytes(i),
            Integer.rotateLeft(i, 5), Long.rotateRight(a, 17), Long.compare(a, b), a / b, i % (int) b});
    }

    static Object doubles(double a, double b) {
        return List.of((int) a, (long) a, (int) (float) a, Math.abs(a), -(float) a, Math.floor(a), Math.ceil(a), Math.rint(a),
                Math.min(a, b), Math.max(a, b), Math.min((float) a, 0f), Math.max((float) a, (float) b),
                Math.sqrt(a), Math.fma(a, b, a), Math.fma((float) a, 2f, 1f), Math.pow(a, 2), a % b, a < b, !(a >= b), a == b,
                Float.floatToIntBits((float) b), Double.doubleToLongBits(b));
    }

    static Object copy(int round) {
        Object[] choices = {new int[] {1, 2, 3, 4}, new String[] {"a", "b", null, "d"}, new Object[] {"a", 1, "c", "d"}, "", null};
        Object source = choices[RANDOM.nextInt(round < 500 ? 1 : 5)];
        Object target = choices[RANDOM.nextInt(round < 500 ? 1 : 5)];
        try {
            System.arraycopy(source, RANDOM.nextInt(2), target, RANDOM.nextInt(2), round < 500 ? 3 : RANDOM.nextInt(6) - 1);
        } catch (ArrayStoreException partial) {
            return "partial " + Arrays.deepToString(choices);
        }
        return Arrays.deepToString(choices) + Arrays.copyOf((Object[]) choices[1], 5).getClass();
    }

    public static void main(String[] arguments) {
        Hot.run("integers", round -> integers(anyLong(), anyLong()));
        Hot.run("doubles", round -> doubles(DOUBLES[round % 8], DOUBLES[round / 8 % 8]));
        Hot.run("copies", Intrinsics::copy);
        Hot.run("tiny copies", round -> {
            int past = Hot.late(round) ? round % 5 : 0;
            byte[] bytes = {(byte) round, -2, 3};
            double[] reals = {round, 0.5};
            char[] letters = past == 4 ? null : new char[2];
            System.arraycopy(bytes, round % 3, bytes, round / 3 % 3 + (past == 1 ? 1 : 0), 1);
            System.arraycopy(reals, round % 2 - (past == 2 ? 1 : 0), reals, 1, 1);
            System.arraycopy(new char[0], 0, letters, past == 3 ? 3 : 2, 0);
            boolean[] flags = {round % 2 == 0, round % 2 != 0};
            boolean before = flags[1];
            System.arraycopy(flags, 0, flags, 1, 1);
            return Arrays.toString(bytes) + reals[1] + (before == flags[1]) + "|" + round + "\u20ac";
        });
        Hot.run("strings", round -> {
            String a = anyText(round);
            String b = round % 5 == 0 ? new String(a.toCharArray()) : anyText(round);
            byte[] bytes = a.getBytes(StandardCharsets.UTF_8);
            return List.of(a.equals(b), a.compareTo(b), a.indexOf('\u00e9', round % 9), a.indexOf("abba", round % 4), a.concat(b),
                    new String(bytes, StandardCharsets.UTF_8), Arrays.mismatch(a.toCharArray(), b.toCharArray()));
        });
        Hot.run("big numbers", round -> {
            BigInteger a = new BigInteger(1 + RANDOM.nextInt(900), RANDOM);
            BigInteger b = new BigInteger(1 + RANDOM.nextInt(300), RANDOM).setBit(0);
            return List.of(a.multiply(b).hashCode(), a.multiply(a).hashCode(), a.modPow(BigInteger.valueOf(round % 9), b).hashCode());
        });
        Hot.run("modular powers", round -> {
            int bits = 2 + RANDOM.nextInt(round % 50 == 0 ? 1100 : 200);
            BigInteger nearlyFull = BigInteger.ONE.shiftLeft(bits + 63 & -64).subtract(BigInteger.valueOf(1 + 2 * (round % 5)));
            BigInteger modulus = round % 3 == 0 ? nearlyFull : new BigInteger(bits, RANDOM).setBit(0);
            BigInteger base = round % 4 == 0 ? modulus.subtract(BigInteger.TWO) : new BigInteger(bits, RANDOM);
            return base.modPow(BigInteger.valueOf(RANDOM.nextInt(500)), modulus).hashCode();
        });
        Checksum[] checksums = {new CRC32(), new CRC32C(), new Adler32()};
        byte[] noise = new byte[300];
        RANDOM.nextBytes(noise);
        ByteBuffer outside = ByteBuffer.allocateDirect(noise.length).put(noise);
        Hot.run("checksums", round -> {
            Checksum checksum = checksums[round % 3];
            checksum.update(round);
            checksum.update(noise, RANDOM.nextInt(100), RANDOM.nextInt(200));
            checksum.update(outside.slice(RANDOM.nextInt(100), RANDOM.nextInt(200)));
            return checksum.getValue();
        });
        Hot.run("strict functions", round -> {
            double a = round % 2 == 0 ? DOUBLES[RANDOM.nextInt(DOUBLES.length)] : RANDOM.nextGaussian();
            return List.of(StrictMath.sin(a), StrictMath.log(a), Math.atan2(a, round), Math.acos(a), Math.cosh(a),
                    Math.IEEEremainder(round, a), StrictMath.max(a, 1), StrictMath.exp(a));
        });
        AtomicLong total = new AtomicLong();
        AtomicReference<String> last = new AtomicReference<>();
        int[] cells = new int[4];
        ByteBuffer direct = ByteBuffer.allocateDirect(16);
        Hot.run("atomics", round -> List.of(total.getAndAdd(anyLong()), total.compareAndSet(0, 1), "" + last.getAndSet("r" + round),
                last.compareAndSet(null, ""), (int) INTS.compareAndExchange(cells, round % 4, round - 4, round), cells[round % 4],
                direct.putLong(round % 9, anyLong()).getShort(round % 16)));
        Class<?>[] classes = {int.class, Object.class, Comparable.class, int[].class, Object[].class, Number.class};
        Object[] things = {null, 1, "", new int[0], new String[0]};
        Hot.run("classes", round -> {
            Class<?> type = classes[round % 6];
            return List.of(type.isInstance(things[round % 5]), type.isArray(), type.isPrimitive(),
                    type.isAssignableFrom(classes[round / 6 % 6]), !Hot.late(round) || type.cast(things[round % 5]) == null);
        });
    }
}
