// sizes: 6000 300
/** Short-lived trees, and a window of older ones that survive some collections. */
public class Allocation {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int count() {
            return left == null ? 1 : 1 + left.count() + right.count();
        }
    }

    public static void main(String[] arguments) {
        Tree[] window = new Tree[256];
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            window[round % window.length] = Tree.of(9);
            for (int depth = 4; depth <= 12; depth += 2) {
                sum += Tree.of(depth).count();
            }
        }
        System.out.println(sum + window[1].count());
    }
}
