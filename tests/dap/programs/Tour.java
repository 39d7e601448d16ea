import java.util.*;
import java.util.function.IntUnaryOperator;

/** A little of everything that an editor shows. */
public class Tour {
    static int calls;
    static final List<Point> kept = new ArrayList<>();

    static class Base {
        int x = -1;
    }

    static class Point extends Base {
        int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }

        int norm() {
            calls++;
            return x * x + y * y;
        }
    }

    static int square(int n) {
        int result = n * n; // square
        return result;
    }

    static int both(IntUnaryOperator first, IntUnaryOperator second) {
        return first.applyAsInt(3) + second.applyAsInt(4);
    }

    public static void main(String[] args) {
        long big = 1L << 40; // first
        Point point = new Point(3, 4);
        kept.add(point);
        int[] numbers = {10, 20, 30};
        List<String> names = new ArrayList<>(List.of("ada", "bob"));
        Map<String, Integer> ages = new TreeMap<>(Map.of("ada", 36, "bob", 41));
        String text = "a\u001b[31m\"{b}\0\ud800 \u00e9\ud83d\ude00, and more than a row has elements";
        int next = 0;
        // blank
        int sum = square(2) + square(3); // calls
        for (int i = 0; i < 5; i++) {
            point.y += i; // loop
        }
        sum += /* é😀 */ switch (next) { default -> both(a -> a + 1, (int b) -> b * 2); }; // lambdas
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            System.err.println("no number");
        }
        System.out.println(sum + " " + point.y + " " + numbers[1] + " " + names + " " + ages); // last
        if (args.length > 0) {
            throw new IllegalStateException(args[0]);
        }
    }
}
