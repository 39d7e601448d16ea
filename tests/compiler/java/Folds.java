import java.lang.invoke.MethodHandles;
import java.util.function.ToLongFunction;

/** Usage: Folds COUNT. Runs that many copies of Formulas, each with other constants, until each is compiled. */
public class Folds extends Numbers {
    record Operands(long integer, double floating) {}

    static int copy;

    /** Its static finals are constants to the compiler, but not to javac. */
    static class Formulas implements ToLongFunction<Operands> {
        static final long A = copy < 3 * LONGS.length ? LONGS[copy % LONGS.length] : anyLong(), B = anyLong();
        static final int I = (int) A, J = (int) B;
        static final long A_DIVISOR = A == 0 ? 1 : A;
        static final int I_DIVISOR = I == 0 ? 1 : I;
        static final double D = DOUBLES[copy % DOUBLES.length];
        static final float F = narrow(D);

        @Override
        public long applyAsLong(Operands inputs) {
            long x = inputs.integer();
            int n = (int) x;
            double y = inputs.floating();
            float z = narrow(y);
            long[] integers = {
                x + A, x - A, A - x, x * A, A * x, x / A_DIVISOR, x % A_DIVISOR, A / (x | 1), A % (x | 1), x & A, x | A, x ^ A,
                x << I, x >> I, x >>> I, A << n, A >> n, A >>> n, x << I | x >>> -I, x >>> I | x << J, x + A + B, x & A & B, x - x,
                B + A, B - A, B * A, B / A_DIVISOR, B % A_DIVISOR, B & A, B | A, B ^ A, B << I, B >> I, B >>> I, -A,
                n + I, n - I, I - n, n * I, I * n, n / I_DIVISOR, n % I_DIVISOR, I / (n | 1), I % (n | 1), n & I, n | I, n ^ I,
                n << I, n >> I, n >>> I, I << n, I >> n, I >>> n, n << I | n >>> -I, n >>> I | n << J, n + I + J, n & I & J, n - n,
                J + I, J - I, J * I, J / I_DIVISOR, J % I_DIVISOR, J & I, J | I, J ^ I, J << I, J >> I, J >>> I, -I,
                (n >>> J) & I, (n & J) >> I, (n & J) / I_DIVISOR, (n >>> J) % I_DIVISOR, (int) (long) n, (int) A,
                (byte) I, (char) I, (short) I, (byte) (n & I), (char) (n >> I), (short) (n >>> I), (byte) (n % I_DIVISOR),
                n % I_DIVISOR == 0 ? 1 : 2, x % A_DIVISOR == 0 ? 1 : 2, n < I ? 1 : 2, (n & J) <= I ? 1 : 2, I > J ? 1 : 2,
                Long.compare(x, A), Long.compare(A, B), Integer.compareUnsigned(n, I),
                (int) D, (long) D, (int) F, (long) F, y < D ? 1 : 2, y >= D ? 1 : 2, D == y ? 1 : 2, z > F ? 1 : 2, D != D ? 1 : 2};
            double[] doubles = {y + D, y - D, D - y, y * D, y / D, D / y, y % D, -D, -y, y - y, A, I, F, (double) (float) y};
            float[] floats = {z + F, z - F, F - z, z * F, z / F, F / z, z % F, -F, -z, z - z, A, I, (float) D};
            long digest = 0;
            for (long value : integers) {
                digest = mix(digest, value);
            }
            for (double value : doubles) {
                digest = mix(digest, Double.doubleToRawLongBits(value));
            }
            for (float value : floats) {
                digest = mix(digest, Float.floatToRawIntBits(value));
            }
            return digest;
        }
    }

    /** Of two NaNs an operation may give either, so the input is one only if the constant is not. */
    static Operands anyOperands() {
        double floating = anyDouble();
        boolean twoNaNs = Double.isNaN(floating) && Double.isNaN(DOUBLES[copy % DOUBLES.length]);
        return new Operands(anyLong(), twoNaNs ? 1 : floating);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) throws Exception {
        byte[] file = Folds.class.getResourceAsStream("Folds$Formulas.class").readAllBytes();
        for (copy = 0; copy < Integer.parseInt(arguments[0]); copy++) {
            var formulas = (ToLongFunction<Operands>) MethodHandles.lookup().defineHiddenClass(file, true).lookupClass()
                    .getDeclaredConstructor().newInstance();
            long digest = 0;
            for (int call = 0; call < 600; call++) {
                digest = mix(digest, formulas.applyAsLong(anyOperands()));
            }
            System.out.println(copy + ": " + digest);
            if (copy % 3 == 0) {
                System.gc(); // frees the code, so that the next copies' takes its place
            }
        }
    }
}
