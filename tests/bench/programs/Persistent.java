// sizes: 50 1
import java.util.*;

/** Keeps many versions of an immutable search tree. */
public class Persistent {
    record Tree(Tree left, int key, int priority, Tree right) {}

    static Tree insert(Tree tree, int key, int priority) {
        if (tree == null) {
            return new Tree(null, key, priority, null);
        }
        if (key < tree.key) {
            Tree left = insert(tree.left, key, priority);
            return left.priority > tree.priority ? new Tree(left.left, left.key, left.priority, new Tree(left.right, tree.key, tree.priority, tree.right))
                    : new Tree(left, tree.key, tree.priority, tree.right);
        }
        Tree right = insert(tree.right, key, priority);
        return right.priority > tree.priority ? new Tree(new Tree(tree.left, tree.key, tree.priority, right.left), right.key, right.priority, right.right)
                : new Tree(tree.left, tree.key, tree.priority, right);
    }

    static long sum(Tree tree) {
        return tree == null ? 0 : sum(tree.left) + tree.key + sum(tree.right);
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        SplittableRandom random = new SplittableRandom(11);
        Tree[] versions = new Tree[16];
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            Tree tree = null;
            for (int i = 0; i < 150_000; i++) {
                tree = insert(tree, random.nextInt(), random.nextInt());
            }
            total += sum(versions[round % versions.length] = tree);
        }
        System.out.println(total);
    }
}
