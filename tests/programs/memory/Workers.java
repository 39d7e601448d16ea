// options: -Xms200m -Xmx200m -Xmn50m
// vitro: -XX:ParallelGCThreads=4 -XX:+VerifyHeap
// collect-every: 0
// modes: default
import java.lang.ref.WeakReference;
import java.util.*;

/** Collections that are large enough to be shared lose and duplicate nothing, whatever the graph's shape. */
public class Workers {
    static final class Node {
        Node left, right, shared;
        Object payload;
        final int value;

        Node(int value) {
            this.value = value;
        }
    }

    static final SplittableRandom random = new SplittableRandom(7);
    static final Node[] table = new Node[150_000];
    static final List<WeakReference<Node>> weak = new ArrayList<>();
    static Object garbage;

    /** Many nodes name one, so that workers race for it. */
    static Node tree(int depth, Node shared) {
        Node node = new Node(random.nextInt());
        node.shared = shared;
        if (depth > 0) {
            node.left = tree(depth - 1, depth % 4 == 0 ? node : shared);
            node.right = tree(depth - 1, table[random.nextInt(table.length)]);
        }
        return node;
    }

    static Node chain(int length) {
        Node head = null;
        for (int i = 0; i < length; i++) {
            Node node = new Node(i);
            node.left = head;
            head = node;
        }
        return head;
    }

    /** Sizes from a word to several of the chunks in which the heap is moved. */
    static Object payload() {
        int kind = random.nextInt(20_000);
        return kind == 0 ? new long[random.nextInt(100_000)] : kind < 20 ? Arrays.copyOf(table, random.nextInt(3000))
                : kind < 5000 ? new byte[random.nextInt(40)] : null;
    }

    static long digest(Node root) {
        Map<Node, Integer> seen = new IdentityHashMap<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        long digest = 0;
        while (!pending.isEmpty() && seen.size() < 60_000) {
            Node node = pending.pop();
            Integer number = seen.putIfAbsent(node, seen.size());
            digest = digest * 31 + (number == null ? node.value : number);
            for (Node next : number == null ? new Node[] {node.left, node.right, node.shared} : new Node[0]) {
                if (next != null) {
                    pending.add(next);
                }
            }
        }
        return digest;
    }

    public static void main(String[] arguments) {
        for (int round = 0; round < 4; round++) {
            for (int i = round % 2; i < table.length; i += 1 + round) {
                table[i] = new Node(i + round);
                table[i].payload = payload();
                table[i].shared = table[i / 64];
                if (i % 64 == 0) {
                    weak.add(new WeakReference<>(table[i]));
                }
            }
            Node root = new Node(round);
            root.left = tree(16, root);
            root.right = chain(100_000);
            int hash = System.identityHashCode(root.left.right);
            for (int i = 0; i < 60_000; i++) {
                garbage = new byte[1000];
            }
            if (round % 2 == 1) {
                System.gc();
            }
            Set<Node> held = Collections.newSetFromMap(new IdentityHashMap<>());
            held.addAll(Arrays.asList(table));
            System.out.println(digest(root) + " " + Arrays.stream(table).filter(Objects::nonNull).mapToLong(node -> node.value).sum() + " "
                    + weak.stream().filter(each -> each.get() != null && held.contains(each.get())).count() + " "
                    + (hash == System.identityHashCode(root.left.right)));
        }
    }
}
