// options: -Xms4m -Xmx24m -Xmn1m
// collect-every: 5000
import java.util.*;

/**
 * Threads rewire seeded random graphs in a small heap, by every kind of store. Contents, identity
 * hashes and held locks must all survive the moves.
 */
public class Mutation {
    static class Node implements Cloneable {
        Node left;
        final int value;
        Object payload;
        Node right;
        int hash;

        Node(int value) {
            this.value = value;
        }

        Node copy() {
            try {
                Node copy = (Node) clone();
                copy.hash = 0;
                return copy;
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    static long digest(Node node, int depth) {
        if (node == null || depth == 0) {
            return 1;
        }
        if (node.hash != 0 && node.hash != System.identityHashCode(node)) {
            throw new AssertionError("a hash changed");
        }
        long payload = node.payload instanceof int[] ints ? Arrays.hashCode(ints) : 0;
        return node.value + payload + 31 * digest(node.left, depth - 1)
                + 17 * digest(node.right, depth - 1);
    }

    static long churn(int seed) {
        Random random = new Random(seed);
        Node[] nodes = new Node[3000];
        Arrays.setAll(nodes, Node::new);
        for (int step = 0; step < 60_000; step++) {
            int index = random.nextInt(nodes.length);
            Node node = nodes[index];
            switch (random.nextInt(8)) {
                case 0 -> node.left = new Node(step);
                case 1 -> node.right = nodes[random.nextInt(nodes.length)];
                case 2 -> nodes[index] = new Node(step);
                case 3 -> nodes[index] = node.copy();
                case 4 -> node.hash = System.identityHashCode(node);
                case 5 -> System.arraycopy(nodes, index, nodes, random.nextInt(index + 1),
                        Math.min(nodes.length - index, 5));
                case 6 -> nodes = step % 50 == 0 ? nodes.clone() : nodes;
                default -> {
                    synchronized (node) {
                        int[] ints = new int[random.nextInt(step % 100 == 0 ? 20_000 : 100)];
                        Arrays.fill(ints, 0, Math.min(ints.length, 10), step);
                        node.payload = ints;
                        assert Thread.holdsLock(node);
                    }
                }
            }
            if (step % 25_000 == 0) {
                System.gc();
            }
        }
        long sum = 0;
        for (Node node : nodes) {
            sum = 3 * sum + digest(node, 3);
        }
        return sum;
    }

    public static void main(String[] arguments) throws InterruptedException {
        long[] sums = new long[3];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < sums.length; i++) {
            int seed = i;
            threads.add(new Thread(() -> sums[seed] = churn(seed)));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(Arrays.toString(sums));
    }
}
