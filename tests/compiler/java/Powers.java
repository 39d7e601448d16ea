/** The powers whose results Java defines exactly, and squares and roots, before and after compilation. */
public class Powers {
    public static void main(String[] arguments) {
        for (double base : Numbers.DOUBLES) {
            System.out.println(Math.pow(base, 0) + " " + Math.pow(base, 1) + " " + Math.pow(base, Double.NaN) + " "
                    + Math.pow(base, Double.POSITIVE_INFINITY) + " " + Math.pow(base, Double.NEGATIVE_INFINITY));
        }
        double two = Double.parseDouble("2");
        int inexact = 0;
        for (int i = 0; i < 50_000; i++) {
            double base = Numbers.RANDOM.nextDouble() * 1000;
            inexact += Math.pow(base, two) != base * base || Math.pow(base, 2) != base * base ? 1 : 0;
            inexact += Math.pow(base, 0.5) != Math.sqrt(base) ? 1 : 0;
        }
        System.out.println(inexact + " squares and roots are inexact");
    }
}
