/** Four small methods, each of which shows one thing that a JVM does. */
public class Calc {
    int calc() {
        int a = 100, b = 200, c = 300;
        return (a + b) * c;
    }

    static int square(int x) {
        return x * x;
    }

    static long sumOfSquares() {
        long scale = 10;
        return scale * (square(2) + square(3));
    }

    static int parse(String text) {
        int result = -1;
        try {
            result = Integer.parseInt(text);
            return result;
        } finally {
            System.out.println("parsed " + result);
        }
    }

    static class Shape {
        double area() {
            return 0;
        }
    }

    static class Square extends Shape {
        final double side = 3;

        @Override
        double area() {
            return side * side;
        }
    }

    static double measure(Shape shape) {
        return shape.area();
    }

    public static void main(String[] args) {
        System.out.println(new Calc().calc());
        System.out.println(sumOfSquares());
        parse("42");
        try {
            parse("forty-two");
        } catch (NumberFormatException e) {
            System.out.println("no number");
        }
        System.out.println(measure(new Square()));
    }
}
