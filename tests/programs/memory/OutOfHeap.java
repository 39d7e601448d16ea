// options: -Xmx16m -XX:MaxDirectMemorySize=4m
// hotspot: -Xint
// collect-every: 50000
import java.nio.ByteBuffer;
import java.util.*;

/** Each way to run out of heap, and going on afterwards. */
public class OutOfHeap {
    static Object held;

    record Link(Link next, long[] payload) {}

    static void attempt(String name, Runnable work) {
        try {
            work.run();
            System.out.println(name + ": fits");
        } catch (OutOfMemoryError error) {
            held = null;
            System.out.println(name + ": " + error.getMessage());
            // HotSpot has traces for its first few errors only.
            assert !name.equals("small objects") || error.getStackTrace()[0].getMethodName().equals("fill");
        }
    }

    static void fill() {
        for (;;) {
            held = new Link((Link) held, new long[30]);
        }
    }

    static void fillOnThreads() throws InterruptedException {
        Thread[] threads = new Thread[4];
        boolean[] failed = new boolean[threads.length];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    for (Link own = null; ; ) {
                        own = new Link(own, new long[500]);
                    }
                } catch (OutOfMemoryError error) {
                    failed[index] = true;
                }
            });
        }
        for (Thread thread : threads) {
            thread.start();
            thread.join();
        }
        System.out.println(Arrays.toString(failed));
    }

    public static void main(String[] arguments) throws Exception {
        attempt("small objects", OutOfHeap::fill);
        attempt("one array", () -> held = new byte[64 << 20]);
        attempt("longest array", () -> held = new long[Integer.MAX_VALUE - 2]);
        attempt("too long", () -> held = new byte[Integer.MAX_VALUE]);
        attempt("dimensions", () -> held = new int[100][100][1000]);
        attempt("once more", OutOfHeap::fill);
        attempt("builder", () -> {
            for (StringBuilder text = new StringBuilder("x"); ; ) {
                text.append(text);
            }
        });
        attempt("half the heap", () -> held = new byte[8 << 20]);
        held = null;
        fillOnThreads();
        attempt("direct, dropped", () -> {
            for (int i = 0; i < 20; i++) {
                ByteBuffer.allocateDirect(1 << 20).putLong(i);
            }
        });
        attempt("direct, too large", () -> {
            try {
                ByteBuffer.allocateDirect(5 << 20);
            } catch (OutOfMemoryError error) {
                throw new OutOfMemoryError(error.getMessage().replaceAll("\\(.*", ""));
            }
        });
    }
}
