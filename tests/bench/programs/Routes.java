// sizes: 40 1
import java.util.*;

/** Shortest paths on a graph of objects. */
public class Routes {
    record Edge(Town to, int length) {}
    record Visit(Town town, long distance) {}
    static class Town {
        final List<Edge> edges = new ArrayList<>();
        long distance;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(4);
        Town[] towns = new Town[200_000];
        Arrays.setAll(towns, i -> new Town());
        for (int i = 0; i < towns.length * 5; i++) {
            towns[i / 5].edges.add(new Edge(towns[Math.floorMod(i / 5 + random.nextInt(4000) - 2000, towns.length)], 1 + random.nextInt(99)));
        }
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            for (Town town : towns) {
                town.distance = Long.MAX_VALUE;
            }
            Queue<Visit> queue = new PriorityQueue<>(Comparator.comparingLong(Visit::distance));
            for (queue.add(new Visit(towns[round], 0)); !queue.isEmpty();) {
                Visit visit = queue.poll();
                if (visit.distance < visit.town.distance) {
                    total += visit.town.distance = visit.distance;
                    for (Edge edge : visit.town.edges) {
                        if (edge.to.distance == Long.MAX_VALUE) {
                            queue.add(new Visit(edge.to, visit.distance + edge.length));
                        }
                    }
                }
            }
        }
        System.out.println(total);
    }
}
