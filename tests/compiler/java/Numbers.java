import java.util.Random;

/** Seeded numbers, half of them at the edges where implementations differ. */
class Numbers {
    static final Random RANDOM = new Random(1);
    static final long[] LONGS = {0, 1, -1, 2, 3, 7, -7, 8, 10, 31, 32, 33, 63, 64, 255, 641, 0xffff, 1 << 30, Integer.MAX_VALUE,
        Integer.MIN_VALUE, 1L << 32, (1L << 53) + 1, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE};
    /** The last three are a quiet NaN, a negative one and a signalling one. */
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 2.5, 3, 0x1p26, 0x1p31, 0x1p52, -0x1p63, Math.PI, Double.MIN_VALUE,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.NaN, Double.longBitsToDouble(0xfff8_0000_2000_0000L), Double.longBitsToDouble(0x7ff0_0000_2000_0000L)};

    static int below(int bound) {
        return RANDOM.nextInt(bound);
    }

    static long anyLong() {
        return RANDOM.nextBoolean() ? LONGS[below(LONGS.length)] : RANDOM.nextLong() >> below(64);
    }

    static double anyDouble() {
        return switch (below(6)) {
            case 0 -> Double.longBitsToDouble(RANDOM.nextLong());
            case 1, 2 -> RANDOM.nextGaussian() * 1000;
            default -> DOUBLES[below(DOUBLES.length)];
        };
    }

    /** Unlike a cast, it keeps a NaN signalling. */
    static float narrow(double value) {
        long bits = Double.doubleToRawLongBits(value);
        int nan = (int) (bits >>> 32) & 0xff80_0000 | (int) (bits >>> 29) & 0x7f_ffff;
        return Double.isNaN(value) ? Float.intBitsToFloat(nan) : (float) value;
    }

    static long mix(long digest, long value) {
        return Long.rotateLeft(digest * 1_000_003 + value, 17);
    }
}
