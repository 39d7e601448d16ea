// sizes: 250 12
import java.math.*;

/** BigInteger and BigDecimal arithmetic. */
public class BigNumbers {
    static long work(int round) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i < 1500; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i + round));
        }
        BigInteger modulus = BigInteger.ONE.shiftLeft(607).subtract(BigInteger.ONE);
        BigInteger power = factorial.modPow(modulus.shiftRight(1).add(BigInteger.TEN), modulus);
        MathContext context = new MathContext(60);
        BigDecimal series = BigDecimal.ZERO;
        for (int i = 1; i < 300; i++) {
            series = series.add(BigDecimal.ONE.divide(BigDecimal.valueOf(i + round), context), context);
        }
        return factorial.pow(2).bitCount() + factorial.toString().hashCode() + power.longValue() + series.hashCode();
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += work(round);
        }
        System.out.println(sum);
    }
}
