import java.lang.ref.WeakReference;

/** Compiled code has objects in its constants and registers that no variable holds. */
public class Cached {
    static class Item {
        int weight = 1;
    }

    static final Item FIXED = new Item();
    static Item current = new Item();
    static final WeakReference<Item> WATCHED = new WeakReference<>(current);
    static byte[] garbage;

    static long weigh(int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            sum += FIXED.weight;
            sum += current == null ? 0 : current.weight;
        }
        return sum;
    }

    public static void main(String[] arguments) {
        System.out.println(weigh(100_000));
        for (int i = 0; i < 1_000_000; i++) {
            garbage = new byte[100];
        }
    }
}
