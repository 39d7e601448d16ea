package samples;

import java.io.IOException;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;

/** Raw material for damage: most sorts of instruction, constant and attribute, and no initialiser. */
@Deprecated
public class Busy<T> extends AbstractList<T> implements Comparable<Busy<T>>, Cloneable {
    static final long WIDE = 1L << 40;
    static final String TEXT = "gr\u00fc\u20ac";
    static double total;
    protected volatile List<T> items;
    private final int[] counts = new int[3];

    public sealed interface Shape permits Point {
        default float area() {
            return 0.5f;
        }
    }

    public record Point(int x, List<String> names) implements Shape {}

    public Busy(List<T> items, boolean copy) {
        super();
        this.items = copy ? new java.util.ArrayList<>(items.isEmpty() ? List.of() : items) : items;
        modCount++;
    }

    @Override
    public T get(int index) {
        IntFunction<T> lookup = at -> items.get(at + counts[1]++);
        return lookup.apply(index);
    }

    @Override
    public synchronized int size() {
        synchronized (items) {
            return items.size() + super.hashCode();
        }
    }

    @Override
    public int compareTo(Busy<T> other) {
        switch (other.counts.clone()[0]) {
            case 1: return 4;
            case 2: return -70;
            case 3: break;
        }
        switch (size()) {
            case -1000: return 1;
            case 1000: return 300;
            default: return other instanceof Runnable ? 1 : 0;
        }
    }

    public static Object run() throws IOException {
        long[] longs = {WIDE, 2};
        Number[][] grid = new Number[2][3];
        byte[] bytes = new byte[2];
        double sum = 0;
        for (int i = 0; i < longs.length; i++) {
            float scale = i * 1.5f;
            sum += longs[i]++ / (double) scale;
            grid[i][bytes[i] = (byte) i] = i > 0 ? (Number) Long.valueOf(i) : Integer.valueOf(i);
        }
        try {
            if ((total = sum) < 0) {
                throw new IOException(TEXT + sum);
            }
        } catch (IllegalStateException | ArithmeticException failure) {
            return failure.getMessage().toCharArray()[0];
        } finally {
            total--;
        }
        return new Busy<>(List.of(Busy.class, grid), true);
    }
}
