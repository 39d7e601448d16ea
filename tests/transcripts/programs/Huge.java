import java.util.*;
import java.util.concurrent.*;

/** Values past what vdb prints, and ones that take long to count. */
public class Huge {
    static void stop(Queue<Integer> counted, Queue<Integer> uncounted) {}

    static final byte[] bytes = new byte[70 << 20];
    static final String text = new String(bytes, 0);

    public static void main(String[] args) {
        List<Integer> many = Collections.nCopies(1000, 7);
        stop(new LinkedBlockingQueue<>(many), new ConcurrentLinkedQueue<>(many));
        throw new Error("m".repeat(3000));
    }
}
