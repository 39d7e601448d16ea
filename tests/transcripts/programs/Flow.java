import java.util.List;
import java.util.function.IntSupplier;

/** Control flow to stop in and step through. */
public class Flow {
    static int total;

    static int add(int amount) {
        total += amount;
        return total;
    }

    static String add(String text, long count) {
        return text + count;
    }

    static void loop() {
        for (int i = 0; i < 5; i++) {
            add(i);
        }

        System.out.println("total " + total);
    }

    static int factorial(int n) {
        if (n <= 1) {
            return 1;
        }
        return n * factorial(n - 1);
    }

    static int guarded(int divisor) {
        try {
            return 10 / divisor;
        } catch (IllegalStateException e) {
            return -1;
        } finally {
            total++;
        }
    }

    static int lambdas(List<Integer> numbers) {
        return numbers.stream().map(x -> x + 1).filter(y -> y > 2).mapToInt(z -> z).sum();
    }

    static class Inner {
        final int seed;

        Inner(int seed) {
            this.seed = seed;
        }

        IntSupplier supplier(int captured) {
            return new IntSupplier() {
                public int getAsInt() {
                    return seed + captured;
                }
            };
        }
    }

    static int even(int n) {
        return n == 0 ? total : odd(n - 1);
    }

    static int odd(int n) {
        return even(n - 1);
    }

    public static void main(String[] args) {
        loop();
        System.out.println(add("n", 1L << 40));
        System.out.println(factorial(5));
        guarded(2);
        try {
            guarded(0);
        } catch (ArithmeticException e) {
            System.out.println("caught");
        }
        System.out.println(lambdas(List.of(1, 2)));
        System.out.println(new Inner(3).supplier(4).getAsInt());
        even(200);
        if (args.length > 0) {
            throw new IllegalStateException(String.join("|", args));
        }
    }
}
