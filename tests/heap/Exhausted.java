import java.util.*;

/** Runs out of heap twice. */
public class Exhausted {
    public static void main(String[] arguments) {
        for (int i = 0; i < 2; i++) {
            try {
                for (List<int[]> all = new LinkedList<>();;) { all.add(new int[100_000]); }
            } catch (OutOfMemoryError expected) {
                System.out.println("caught");
            }
        }
    }
}
