// sizes: 300000 10000
import java.util.Random;

/** Virtual and interface calls, with one, two and many receivers: a tree-walking evaluator. */
public class Dispatch {
    interface Node {
        int evaluate(int[] variables);
    }

    record Constant(int value) implements Node {
        public int evaluate(int[] variables) { return value; }
    }

    record Variable(int index) implements Node {
        public int evaluate(int[] variables) { return variables[index]; }
    }

    abstract static class Binary implements Node {
        Node left;
        Node right;

        abstract int apply(int a, int b);

        public int evaluate(int[] variables) {
            return apply(left.evaluate(variables), right.evaluate(variables));
        }
    }

    static class Add extends Binary { int apply(int a, int b) { return a + b; } }
    static class Multiply extends Binary { int apply(int a, int b) { return a * (b | 1); } }
    static class Mix extends Binary { int apply(int a, int b) { return a ^ b >>> 3; } }
    static class Larger extends Binary { int apply(int a, int b) { return Math.max(a, b); } }

    static Node grow(Random random, int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Constant(random.nextInt()) : new Variable(random.nextInt(4));
        }
        Binary node = switch (random.nextInt(4)) {
            case 0 -> new Add();
            case 1 -> new Multiply();
            case 2 -> new Mix();
            default -> new Larger();
        };
        node.left = grow(random, depth - 1);
        node.right = grow(random, depth - 1);
        return node;
    }

    public static void main(String[] arguments) {
        Node tree = grow(new Random(1), 8);
        int[] variables = new int[4];
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            variables[round & 3] = round;
            sum += tree.evaluate(variables);
        }
        System.out.println(sum);
    }
}
