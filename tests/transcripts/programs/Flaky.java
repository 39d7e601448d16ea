import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CyclicBarrier;

/** Counts its runs in a file, and fails the third in the way that its argument names. */
public class Flaky {
    static final CyclicBarrier both = new CyclicBarrier(2);

    static void lock(Object first, Object second) {
        synchronized (first) {
            try {
                both.await();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            synchronized (second) {
                System.out.println("never");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Path counter = Path.of(args[0] + ".count");
        int run = Files.exists(counter) ? Integer.parseInt(Files.readString(counter)) + 1 : 1;
        Files.writeString(counter, Integer.toString(run));
        System.out.println("run " + run + " reads " + System.in.readAllBytes().length + " bytes");
        if (run != 3) {
            return;
        }
        Object left = new Object(), right = new Object();
        switch (args[0]) {
            case "status" -> System.exit(3);
            case "hang" -> Thread.sleep(Long.MAX_VALUE);
            case "deadlock" -> {
                new Thread(() -> lock(right, left), "other").start();
                lock(left, right);
            }
            default -> { }
        }
    }
}
