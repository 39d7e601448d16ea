import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** For each pass, a method of its name that gives it work. passes.sh looks at their graphs. */
public class Passes {
    static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(int[].class);
    static volatile int shared;
    static int plain;

    static int twice(int x) {
        return x + x;
    }

    static int inlining(int x) {
        return twice(x) + 1;
    }

    static int intrinsics(int x) {
        return Integer.bitCount(x);
    }

    static int folding(int x) {
        return x / 10;
    }

    /** Folding removes the difference only if numbering has found its two sides to be one. */
    static int numbering(int x, int y) {
        return x * y - x * y;
    }

    static int phis(int[] cells, int count) {
        int sum = 0;
        int[] same = cells;
        for (int i = 0; i < count; i++) {
            sum = sum * 5 + same[0];
            same = cells;
        }
        return sum;
    }

    static int hoisting(int x, int y, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum = (sum ^ i) + x * y;
        }
        return sum;
    }

    static int range_checks(int[] cells, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum = sum * 5 + cells[i];
        }
        return sum;
    }

    static void vectors(int[] cells, int x) {
        for (int i = 0; i < cells.length; i++) {
            cells[i] += x;
        }
    }

    static int unrolling(int x) {
        for (int i = 0; i < 3; i++) {
            x = x * x + i;
        }
        return x;
    }

    static int empty_loops(int count) {
        int last = -1;
        long total = 5;
        for (int i = 0; i < count; i++) {
            last = i * 3 + (int) total;
            total += count;
        }
        for (int i = count; i > 4; i--) {
            last -= 7;
        }
        return last + (int) total;
    }

    static class Tally {
        int sum;
    }

    static int scalar_replacement(int count) {
        Tally tally = new Tally();
        for (int i = 0; i < count; i++) {
            tally.sum += i;
        }
        return tally.sum;
    }

    static int first(int x, int unused) {
        return x;
    }

    static int dead_code(int x) {
        return first(x, x * x);
    }

    static boolean isSmall(int x) {
        if ((x & 7) > 4) {
            return false;
        }
        return true;
    }

    static int threading(int x) {
        if (isSmall(x)) {
            return x + plain;
        }
        plain++;
        return x;
    }

    static int selection(int x, int y) {
        return (x & 1) == 0 ? x : y;
    }

    static int cold_blocks(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (i == 400) {
                plain = sum;
            }
            sum = sum * 5 + i;
        }
        return sum;
    }

    static int nested_locks(int[] cells) {
        int sum = 0;
        synchronized (cells) {
            for (int i = 0; i < cells.length; i++) {
                synchronized (cells) {
                    sum += cells[i];
                }
            }
        }
        return sum;
    }

    static int coarsening(int[] cells) {
        int first;
        synchronized (cells) {
            first = plain;
        }
        synchronized (cells) {
            return first + plain;
        }
    }

    static int orders(int[] cells) {
        shared = shared + 1;
        CELLS.setRelease(cells, 0, (int) CELLS.getAcquire(cells, 1) + (int) CELLS.getOpaque(cells, 2));
        VarHandle.acquireFence();
        return (int) CELLS.getAndAdd(cells, 3, 1);
    }

    public static void main(String[] arguments) {
        int[] cells = new int[64];
        long digest = 0;
        for (int i = 0; i < 300; i++) {
            vectors(cells, i);
            int[] results = {inlining(i), intrinsics(i), folding(i), numbering(i, 7), phis(cells, 9), hoisting(i, 7, 9),
                range_checks(cells, 9), unrolling(i), empty_loops(i % 20), scalar_replacement(9), dead_code(i),
                threading(i), selection(i, 3), cold_blocks(500), orders(cells),
                nested_locks(cells), coarsening(cells)};
            for (int result : results) {
                digest = digest * 1_000_003 + result;
            }
        }
        System.gc();
        System.out.println(digest);
    }
}
