import java.util.HashMap;
import java.util.Map;

/** Overflows once, and prints how many milliseconds that took and how deep it got. */
public class Deep {
    record Link(Link next, int value) { }

    static int depth;

    static int plain(int n, long total) {
        depth = n;
        return 1 + plain(n + 1, total + n);
    }

    static int allocating(Link link, int n) {
        depth = n;
        return 1 + allocating(new Link(link, n), n + 1);
    }

    public static void main(String[] arguments) {
        Map<Integer, String> reached = new HashMap<>();
        for (int i = 0; arguments[0].equals("heavy") && i < 1_500_000; i++) {
            reached.put(i, Integer.toString(i));
        }
        long start = System.nanoTime();
        try {
            int ignored = arguments[0].equals("allocating") ? allocating(null, 0) : plain(0, 0);
        } catch (StackOverflowError expected) {
            System.out.printf("%d %d %d%n", (System.nanoTime() - start) / 1_000_000, depth, reached.size());
        }
    }
}
