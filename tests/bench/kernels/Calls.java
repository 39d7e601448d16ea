// sizes: 8000 150
/** Recursive static calls. */
public class Calls {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += fibonacci(20 + round % 3) + takeuchi(18, 12, 6 + round % 2);
        }
        System.out.println(sum);
    }
}
