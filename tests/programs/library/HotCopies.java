// collect-every: 9973
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Random;
import support.Show;

/** Filling, cloning and caller-sensitive calls give the same results once they are hot. */
public class HotCopies {
    static class Pair implements Cloneable {
        long number;
        Object other;

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Single {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Elsewhere {
        static Class<?> whoAsks() {
            return MethodHandles.lookup().lookupClass();
        }
    }

    static int fill(int length, int start, int end, long value) {
        byte[] bytes = new byte[length];
        short[] shorts = new short[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        Arrays.fill(ints, -1);
        Arrays.fill(bytes, start, end, (byte) value);
        Arrays.fill(shorts, start, end, (short) value);
        Arrays.fill(ints, start, end, (int) value);
        Arrays.fill(longs, start, end, value);
        return Arrays.deepHashCode(new Object[] {bytes.clone(), shorts, ints, longs.clone()});
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        long hash = 0;
        for (int round = 0; round < 3000; round++) {
            int length = random.nextInt(40);
            int end = random.nextInt(length + 1);
            long value = round % 3 == 0 ? -(round & 1) : random.nextLong();
            hash = hash * 31 + fill(length, random.nextInt(end + 1), end, value);

            Pair pair = new Pair();
            pair.number = value;
            pair.other = new String[] {"a", "b" + length}.clone();
            Pair copy = (Pair) pair.copy();
            hash += copy.number + Arrays.hashCode((String[]) copy.other) + (copy == pair ? 1 : 0);
            hash += Elsewhere.whoAsks().getName().hashCode();
        }
        System.out.println(hash);
        Show.value("backwards", () -> fill(4, 3, 2, 1));
        Show.value("past the end", () -> fill(4, 0, 5, 1));
        Show.value("negative", () -> fill(4, -1, 2, 1));
        Show.value("not cloneable", () -> new Single().copy());
    }
}
