package app;

import lib.Runner;

public class Orders {
    interface Price<T> {
        int of(T item);
    }

    static class Flat implements Price<String> {
        public int of(String item) {
            return 3;
        }
    }

    static int getRate() {
        return 2;
    }

    static int sum(int a, int b) {
        return a + b;
    }

    static int factorial(int n) {
        if (n < 0) {
            throw new IllegalArgumentException();
        }
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    public static void test() {
        int doubled = Runner.twice(getRate());
        int applied = Runner.apply(n -> n + 1, doubled);
        int total = sum(getRate(), sum(Runner.twice(applied), 1));
        Price<String> byLength = item -> item.length();
        total += new Flat().of("a") + byLength.of("bb");
        try {
            factorial(-1);
        } catch (IllegalArgumentException e) {
            total += factorial(3);
        }
        Runner.check(total == 0);
    }

    public static void main(String[] args) {
        test();
    }
}
