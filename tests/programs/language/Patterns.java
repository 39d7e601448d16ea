// Record patterns and pattern switches, whose bootstraps differ in each release.
// since: 21
import java.util.List;
import support.Show;

public class Patterns {
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Pair(Shape first, Shape second) implements Shape {}

    enum Mark implements Shape { DOT, DASH }

    record Faulty(int value) {
        @Override
        public int value() {
            throw new IllegalStateException("accessor");
        }
    }

    static String describe(Object thing) {
        return switch (thing) {
            case null -> "nothing";
            case Circle(double radius) when radius > 1 -> "large " + radius;
            case Circle circle -> "small " + circle;
            case Pair(Circle(var radius), Mark mark) -> radius + " and " + mark;
            case Pair(var first, var second) -> describe(first) + ", " + describe(second);
            case Mark mark when mark == Mark.DOT -> "dot";
            case Faulty(int value) -> "never " + value;
            case int[] numbers -> numbers.length + " numbers";
            default -> "other";
        };
    }

    static int weigh(Shape shape) {
        return switch (shape) {
            case Mark.DOT -> 1;
            case Mark.DASH -> 3;
            case Circle circle -> (int) circle.radius();
            case Pair(Shape first, Shape second) -> weigh(first) + weigh(second);
        };
    }

    public static void main(String[] arguments) {
        List<Shape> shapes = List.of(new Circle(0.5), new Circle(2), Mark.DOT, Mark.DASH,
                new Pair(new Circle(4), Mark.DASH), new Pair(Mark.DOT, new Circle(1)));
        for (Object thing : new Object[] {null, new int[2], "text", new Faulty(1)}) {
            Show.value("thing", () -> describe(thing));
        }
        shapes.reversed().forEach(shape -> Show.value("shape", () -> describe(shape)));
        long total = 0;
        for (int round = 0; round < 50_000; round++) {
            total += weigh(shapes.get(round % shapes.size()));
        }
        System.out.println(total);
        Show.value("null", () -> weigh(null));
    }
}
