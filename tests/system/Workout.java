import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes the VM use the system in many ways. It prints "done", or "WRONG" if the VM misleads it. */
public class Workout {
    static void require(boolean holds, String what) {
        if (!holds) {
            System.out.println("WRONG: " + what);
        }
    }

    /** The heap grows, shrinks and grows again. */
    static void growAndShrink() {
        long[] zeros = new long[10_000];
        for (int round = 0; round < 2; round++) {
            List<long[]> kept = new ArrayList<>();
            for (int i = 0; i < 150; i++) {
                long[] array = new long[zeros.length];
                require(Arrays.equals(array, zeros), "a new array is not zero");
                Arrays.fill(array, i + 1);
                kept.add(array);
            }
            for (int i = 0; i < kept.size(); i++) {
                require(kept.get(i)[zeros.length - 1] == i + 1, "an array has changed");
            }
            kept = null;
            System.gc();
        }
    }

    /** More than the collector's first work stack and the first root cells hold. */
    static void holdMany() {
        Object[] wide = new Object[100_000];
        for (int i = 0; i < 20_000; i++) {
            wide[i] = Integer.toString(i).intern();
        }
        System.gc();
        require(wide[19_999] == "19999", "a string is no longer interned");
    }

    static int recurse() {
        return recurse() + 1;
    }

    static void overflowInThread() throws InterruptedException {
        Thread thread = new Thread(Workout::recurse);
        thread.setUncaughtExceptionHandler(
                (dying, error) -> require(error instanceof StackOverflowError, error.toString()));
        thread.start();
        thread.join();
    }

    static void dumpHeap(File file) {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file.getPath(), true);
            require(file.length() > 100_000, "a heap dump is cut short");
        } catch (IOException e) {
            require(e.getMessage() != null, "an error gives no cause");
        }
    }

    static void runOut() {
        try {
            require(new long[1 << 30] == null, "the heap has no limit");
        } catch (OutOfMemoryError e) {
            require(Runtime.getRuntime().availableProcessors() > 0, "there is no processor");
        }
    }

    static void done() {
        System.out.println("done");
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "memory" -> {
                growAndShrink();
                holdMany();
            }
            case "files" -> {
                overflowInThread();
                dumpHeap(new File("heap.hprof"));
                runOut();
            }
            case "attached" -> {
                System.out.println("ready");
                System.in.read();
            }
            default -> { }
        }
        done();
    }
}
