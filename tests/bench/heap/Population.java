import java.lang.ref.WeakReference;
import java.util.*;

/** Builds a heap of about as many objects as its argument says, in three shapes, and waits. */
public class Population {
    record Tree(Tree left, Tree right) {}

    record Link(Link next, int[] payload) {}

    static Map<Integer, String> map = new HashMap<>();
    static Tree tree;
    static Link list;
    /** The end of the list, which a search from the roots reaches last. */
    static WeakReference<Link> last;

    static Tree grow(int nodes) {
        return nodes == 0 ? null : new Tree(grow(nodes / 2), grow((nodes - 1) / 2));
    }

    static void ready() throws Exception {
        System.out.println("ready");
        System.in.read();
    }

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[0]);
        Random random = new Random(1);
        for (int i = 0; i < count / 10; i++) {
            map.put(random.nextInt(), Integer.toString(i));
        }
        tree = grow(count / 10 * 4);
        last = new WeakReference<>(list = new Link(null, null));
        for (int i = 0; i < count / 10; i++) {
            list = new Link(list, new int[2]);
        }
        ready();
    }
}
