// since: 21
// options: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena stops a loop that uses it, also one that checked the arena only at its start. */
public class SharedArenas {
    /** So large that freeing it unmaps it, and a late access is a fault. */
    static final long SIZE = 33 << 20;

    static long churn(MemorySegment segment, long turns) {
        long sum = 0;
        for (long i = 0; i < turns; i++) {
            sum += segment.get(JAVA_INT, (i & 1023) * 4);
            segment.set(JAVA_INT, 8192, (int) i);
        }
        return sum;
    }

    /** JDK 21 refuses while an access is under way. */
    static void close(Arena arena) {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException busy) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int round = 0; round < 4; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE, 8);
            CountDownLatch warm = new CountDownLatch(1);
            Thread user = new Thread(() -> {
                for (int i = 0; i < 300; i++) {
                    churn(segment, 300);
                }
                try {
                    warm.countDown();
                    churn(segment, Long.MAX_VALUE);
                } catch (IllegalStateException closed) {
                    System.out.println(closed);
                }
            });
            user.start();
            warm.await();
            churn(segment, 50_000);
            close(arena);
            user.join();
        }
    }
}
