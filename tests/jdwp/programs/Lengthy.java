/** Each division waits for the one before, so this takes several checkpoints' time on any processor. */
public final class Lengthy {
    static long next(long value) {
        return Long.MAX_VALUE / (value | 3);
    }

    public static void main(String[] arguments) {
        long value = 1;
        for (int i = 1; i < 300_000_000; i++) {
            value = next(value) + i;
        }
        System.out.println(value);
    }
}
