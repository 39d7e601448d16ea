// sizes: 200 8
import java.util.*;

/** Hash maps, trees, lists and queues of boxed values. */
public class Containers {
    record Point(int x, int y) {}

    static long work(Random random) {
        Map<Integer, Integer> counts = new HashMap<>();
        TreeMap<Integer, Point> ordered = new TreeMap<>();
        Set<Point> seen = new HashSet<>();
        List<Integer> list = new ArrayList<>();
        PriorityQueue<Integer> queue = new PriorityQueue<>();
        for (int i = 0; i < 8000; i++) {
            int key = random.nextInt(4000);
            Point point = new Point(key % 61, key % 47);
            counts.merge(key, 1, Integer::sum);
            ordered.put(key, point);
            if (seen.add(point)) {
                queue.add(key);
            }
            list.add(key);
        }
        Collections.sort(list);
        long sum = 0;
        for (Map.Entry<Integer, Integer> entry : counts.entrySet()) {
            sum += entry.getValue() * ordered.floorEntry(entry.getKey()).getValue().x();
        }
        while (!queue.isEmpty()) {
            sum = sum * 3 + list.get(queue.poll());
        }
        return sum;
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += work(random);
        }
        System.out.println(sum);
    }
}
