// vitro: -Xbatch
import java.util.function.LongBinaryOperator;
import support.Show;

/** Checks on longs that grow with a loop's counter are made before the loop. No wrapping may defeat that. */
public class LongRanges {
    static long visited;

    static void visit(long offset) {
        if (offset < 0 || offset >= 100_000) {
            throw new IndexOutOfBoundsException(offset + " after " + visited);
        }
        visited += offset;
    }

    static void check(String name, LongBinaryOperator loop, long start, long end) {
        for (int round = 0; round < 300; round++) {
            loop.applyAsLong(10, 100);
        }
        Show.value(name, () -> loop.applyAsLong(start, end));
    }

    public static void main(String[] arguments) {
        check("int counter", (base, end) -> {
            for (int i = 0, count = (int) end; i < count; i++) {
                visit(base + 12L * i);
            }
            return visited;
        }, 99_000, 100);
        check("the offset wraps", (base, end) -> {
            for (int i = 0, count = (int) end; i < count; i++) {
                visit(base + 8L * i);
            }
            return visited;
        }, Long.MAX_VALUE - 20, 100);
        check("the product wraps", (start, end) -> {
            for (long i = start; i < end; i++) {
                visit(i * 16);
            }
            return visited;
        }, 0, (1L << 60) + 5);
        check("the counter wraps", (start, end) -> {
            for (long i = start; i <= end; i += 3) {
                if (i < 0) {
                    return i;
                }
            }
            return 0;
        }, Long.MAX_VALUE - 10, Long.MAX_VALUE);
        check("falling offset", (start, end) -> {
            for (long i = start; i < end; i++) {
                visit(1000 - 7 * i);
            }
            return visited;
        }, 0, 144);
        check("falling counter", (start, end) -> {
            for (long i = end; i >= start; i -= 2) {
                visit(i << 3);
            }
            return visited;
        }, -2, 100);
        check("exact product", (start, end) -> {
            long last = 0;
            for (long i = start; i < end; i++) {
                last = Math.multiplyExact(i, 1L << 40);
            }
            return last;
        }, (1L << 23) - 50, (1L << 23) + 1);
    }
}
