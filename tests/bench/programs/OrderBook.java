// sizes: 300 3
import java.util.*;

/** Matches orders in sorted maps of queues. */
public class OrderBook {
    static class Order {
        long size;

        Order(long size) { this.size = size; }
    }

    static long match(TreeMap<Long, Deque<Order>> other, TreeMap<Long, Deque<Order>> own, long price, long size) {
        long traded = 0;
        while (size > 0 && !other.isEmpty() && other.firstKey() <= price) {
            Deque<Order> level = other.firstEntry().getValue();
            long amount = Math.min(size, level.peek().size);
            size -= amount;
            traded += amount;
            if ((level.peek().size -= amount) == 0 && level.poll() != null && level.isEmpty()) {
                other.pollFirstEntry();
            }
        }
        if (size > 0) {
            own.computeIfAbsent(-price, unused -> new ArrayDeque<>()).add(new Order(size));
        }
        if (own.size() > 150) {
            own.pollLastEntry();
        }
        return traded;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        SplittableRandom random = new SplittableRandom(8);
        TreeMap<Long, Deque<Order>> asks = new TreeMap<>(), bids = new TreeMap<>();
        long traded = 0;
        for (int i = 0; i < rounds * 100_000; i++) {
            long price = 10_000 + random.nextInt(400), size = 1 + random.nextInt(100);
            traded += random.nextBoolean() ? match(asks, bids, price, size) : match(bids, asks, -price, size);
        }
        System.out.println(traded);
    }
}
