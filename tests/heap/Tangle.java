import java.lang.ref.WeakReference;
import java.util.*;

/** Builds seeded random graphs, and prints what each node retains, by removing it and looking. */
public class Tangle {
    static class Node {
        Node a, b, c;
    }

    static Node[] entries = new Node[6];
    static List<WeakReference<Node>> nodes = new ArrayList<>();

    static int reachable(Node without) {
        Set<Node> seen = new HashSet<>();
        List<Node> work = new ArrayList<>(Arrays.asList(entries));
        while (!work.isEmpty()) {
            Node node = work.remove(work.size() - 1);
            if (node != null && node != without && seen.add(node)) {
                work.addAll(Arrays.asList(node.a, node.b, node.c));
            }
        }
        return seen.size();
    }

    /** A tree, with more edges across it from one graph to the next. */
    static Node build(Random random, int size, int extra) {
        List<Node> graph = new ArrayList<>(List.of(new Node()));
        while (graph.size() < size) {
            Node parent = graph.get(Math.max(0, graph.size() - 1 - random.nextInt(3)));
            if (parent.a == null) {
                graph.add(parent.a = new Node());
            } else if (parent.c == null) {
                graph.add(parent.c = new Node());
            }
        }
        for (int i = 0; i < extra; i++) {
            graph.get(random.nextInt(size)).b = graph.get(random.nextInt(size));
        }
        graph.forEach(node -> nodes.add(new WeakReference<>(node)));
        return graph.get(0);
    }

    static void report(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < entries.length; i++) {
            entries[i] = build(random, 30, 2 + 5 * i);
        }
        nodes.forEach(node -> System.out.println(reachable(null) - reachable(node.get())));
    }

    static void stop() {}

    public static void main(String[] arguments) {
        report(Long.parseLong(arguments[0]));
        stop();
    }
}
