import java.util.Random;
import java.util.function.DoubleBinaryOperator;

/** Checks Math's functions against StrictMath's, and prints a digest of their bits. */
public class Functions {
    static final double[] SPECIAL = {0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 10, 1e-300, 710, -746, Double.MIN_VALUE, Double.MAX_VALUE,
        -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    /** StrictMath's log10 may be two units from the truth. Zeros, infinities and NaN must be the same. */
    static boolean agree(double result, double strict) {
        return Double.isFinite(strict) && strict != 0 ? Math.abs(result - strict) <= 2 * Math.ulp(strict) : Double.compare(result, strict) == 0;
    }

    static void check(String name, DoubleBinaryOperator function, DoubleBinaryOperator strict, double largest) {
        for (double x : SPECIAL) {
            for (double y : SPECIAL) {
                assert agree(function.applyAsDouble(x, y), strict.applyAsDouble(x, y)) : name + " " + x + " " + y;
            }
        }
        Random random = new Random(1);
        long digest = 0;
        for (int i = 0; i < 20_000; i++) {
            double x = Math.scalb((random.nextDouble() * 2 - 1) * largest, -random.nextInt(24));
            double y = i % 2 == 0 ? random.nextInt(200) - 100 : random.nextDouble() * 200 - 100;
            double result = function.applyAsDouble(x, y);
            assert agree(result, strict.applyAsDouble(x, y)) : name + " " + x + " " + y;
            digest = digest * 31 + Double.doubleToLongBits(result);
        }
        System.out.println(name + " " + Long.toHexString(digest));
    }

    public static void main(String[] arguments) {
        check("exp", (x, y) -> Math.exp(x), (x, y) -> StrictMath.exp(x), 760);
        check("log", (x, y) -> Math.log(x), (x, y) -> StrictMath.log(x), 1e5);
        check("log10", (x, y) -> Math.log10(x), (x, y) -> StrictMath.log10(x), 1e5);
        check("pow", Math::pow, StrictMath::pow, 1e4);
        check("sin", (x, y) -> Math.sin(x), (x, y) -> StrictMath.sin(x), 6e7);
        check("cos", (x, y) -> Math.cos(x), (x, y) -> StrictMath.cos(x), 6e7);
        check("tan", (x, y) -> Math.tan(x), (x, y) -> StrictMath.tan(x), 6e7);
        long power = 1;
        for (int n = 0; n <= 15; n++, power *= 10) {
            assert Math.pow(10, n) == power && Math.log10(power) == n : n;
        }
    }
}
