import static support.Show.*;

import java.util.*;
import java.util.function.*;

/** What javac turns into invokedynamic, switches, bridges and nests. */
public class Features {
    sealed interface Shape permits Circle, Box {}
    record Circle(double radius) implements Shape {}
    record Box(int width, long height, String label, char mark, List<Shape> inside) implements Shape {}

    enum Operation implements IntBinaryOperator {
        ADD { public int applyAsInt(int a, int b) { return a + b; } },
        MULTIPLY { public int applyAsInt(int a, int b) { return a * b; } }
    }

    private int secret = 1;

    class Inner {
        private int next() { return ++secret; }
    }

    static String dense(int key) {
        return switch (key) { case -1 -> "minus"; case 0, 1 -> "small"; case 3 -> "three"; default -> "other"; };
    }

    static String sparse(int key) {
        return switch (key) { case Integer.MIN_VALUE -> "least"; case 3 -> "three"; case 1_000_000 -> "million"; default -> "other"; };
    }

    static int named(String key) {
        return switch (key) { case "Aa" -> 1; case "BB" -> 2; default -> 0; };
    }

    public static void main(String[] arguments) {
        Box box = new Box(1, 1L << 40, "é€😀", 'x', List.of(new Circle(0.5)));
        value("record", () -> box + " " + box.hashCode() + " " + box.equals(new Box(1, 1L << 40, "é€😀", 'x', box.inside())));
        value("pattern", () -> box.inside().get(0) instanceof Circle circle ? circle.radius() : -1);
        value("concatenation", () -> "" + (byte) 1 + 'c' + box.height() + null + 1.5f + true + box.label() + (short) box.width());
        for (int key : new int[] {Integer.MIN_VALUE, -2, -1, 1, 2, 3, 4, 1_000_000, Integer.MAX_VALUE}) {
            System.out.println(dense(key) + " " + sparse(key));
        }
        value("equal hashes", () -> named("Aa") + " " + named("BB") + " " + named("C#"));
        value("enums", () -> EnumSet.allOf(Operation.class).stream().map(each -> each + "=" + each.applyAsInt(3, 4)).toList());
        long wide = 1L << 33;
        double real = 0.25;
        BiFunction<Integer, Long, Supplier<Double>> curried = (a, b) -> () -> a + b + wide + real;
        value("captures", () -> curried.apply(1, 2L).get());
        Function<String, StringBuilder> constructor = StringBuilder::new;
        IntFunction<int[]> maker = int[]::new;
        ToLongFunction<String> widening = String::length;
        value("references", () -> new Object[] {constructor.andThen(StringBuilder::reverse).apply("abc"), maker.apply(2), widening.applyAsLong("four")});
        Features outer = new Features();
        value("nestmates", () -> outer.new Inner().next() + outer.secret);
        value("interning", () -> new boolean[] {"ab" == new String("ab"), "ab" == ("a" + box.label().substring(0, 0) + "b").intern()});
        value("boxing", () -> new boolean[] {(Integer) 127 == (Integer) 127, (Integer) 1000 == (Integer) 1000});
        value("stack shuffles", () -> {
            long[] longs = {5};
            int[] ints = {5};
            long a = longs[0]++ + (longs[0] <<= 2);
            int b = outer.secret++ + ints[0]-- + (ints[0] += 1000);
            b += 70_000;
            return new long[] {a, b, longs[0], ints[0]};
        });
        effect("assertion", () -> {
            assert box.width() > 1 : box.width();
        });
    }
}
