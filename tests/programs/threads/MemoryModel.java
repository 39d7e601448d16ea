import static support.Show.*;
import static support.Threads.*;

import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Guarantees that a compiler or a processor could break. Each count must be zero. */
public class MemoryModel {
    static final int ROUNDS = 30_000;

    static class Cell {
        volatile int x, y;
        int sawX, sawY;
    }

    static class Frozen {
        final int[] values;

        Frozen(int value) {
            values = new int[] {value, -value};
        }
    }

    static volatile boolean done;
    static volatile long wide;
    static int plain;
    static Frozen raced = new Frozen(1);

    /** Of two threads that each write one volatile and read the other, one sees the write. */
    static int reorderings() throws InterruptedException {
        Cell[] cells = new Cell[ROUNDS];
        java.util.Arrays.setAll(cells, i -> new Cell());
        CyclicBarrier barrier = new CyclicBarrier(2);
        Thread first = start("first", () -> {
            for (int i = 0; i < ROUNDS; i++) {
                if (i % 500 == 0) barrier.await();
                cells[i].x = 1;
                cells[i].sawY = cells[i].y;
            }
        });
        Thread second = start("second", () -> {
            for (int i = 0; i < ROUNDS; i++) {
                if (i % 500 == 0) barrier.await();
                cells[i].y = 1;
                cells[i].sawX = cells[i].x;
            }
        });
        first.join();
        second.join();
        return (int) java.util.Arrays.stream(cells).filter(cell -> cell.sawX + cell.sawY == 0).count();
    }

    static int brokenReads() {
        start("writer", () -> {
            for (int i = 1; i <= ROUNDS; i++) {
                plain = i;
                wide = i * 0x1_0000_0001L;
                raced = new Frozen(i);
            }
            done = true;
        });
        int broken = 0;
        while (!done) {
            long seen = wide;
            int[] values = raced.values;
            if ((int) seen != seen >>> 32 || plain < (int) seen || values[0] == 0 || values[0] != -values[1]) {
                broken++;
            }
        }
        return broken;
    }

    static long lostUpdates() throws InterruptedException {
        AtomicLong total = new AtomicLong();
        AtomicReference<Integer> boxed = new AtomicReference<>(0);
        Effect add = () -> {
            for (int i = 0; i < ROUNDS; i++) {
                total.incrementAndGet();
                boxed.updateAndGet(value -> value + 1);
            }
        };
        for (Thread thread : new Thread[] {start("one", add), start("two", add)}) {
            thread.join();
        }
        return 4L * ROUNDS - total.get() - boxed.get();
    }

    public static void main(String[] arguments) {
        value("reorderings", MemoryModel::reorderings);
        value("broken reads", MemoryModel::brokenReads);
        value("lost updates", MemoryModel::lostUpdates);
    }
}
