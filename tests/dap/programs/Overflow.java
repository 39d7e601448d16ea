/** Forgets that a number may be odd. */
public class Overflow {
    static boolean isEven(int n) {
        return n == 0 || isEven(n - 2); // recursion
    }

    public static void main(String[] args) {
        System.out.println(isEven(7));
    }
}
