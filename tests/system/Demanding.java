import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Takes memory or threads, as its arguments say. */
public class Demanding {
    static Object sink;

    /** Whether it could hold so many mebibytes at once. */
    static boolean hold(int mebibytes) {
        List<byte[]> kept = new ArrayList<>();
        try {
            while (kept.size() < mebibytes * 16) {
                kept.add(new byte[1 << 16]);
            }
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** Whether so many could run at once. The heap is collected while they do. */
    static boolean startThreads(int count) {
        CountDownLatch end = new CountDownLatch(1);
        try {
            for (int i = 0; i < count; i++) {
                new Thread(() -> {
                    try {
                        end.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }).start();
            }
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        } finally {
            System.gc();
            end.countDown();
        }
    }

    /** Whether the heap grew while garbage was made on top of so many frames. */
    static boolean growsUnder(int frames) {
        if (frames > 0) {
            return growsUnder(frames - 1);
        }
        long before = Runtime.getRuntime().totalMemory();
        for (int i = 0; i < 50_000; i++) {
            sink = new byte[1000];
        }
        return Runtime.getRuntime().totalMemory() > before;
    }

    public static void main(String[] arguments) {
        int amount = Integer.parseInt(arguments[1]);
        System.out.println(switch (arguments[0]) {
            case "memory" -> hold(amount);
            case "threads" -> startThreads(amount);
            default -> growsUnder(amount);
        });
    }
}
