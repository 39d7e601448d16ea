/** Reaches each place of interest only after it has been compiled and inlined. */
public class Warm {
    static long total;
    int level;

    static int scale(int value, long bias) {
        double dead = value * 0.5;
        int scaled = value * 3;
        return scaled + (int) bias;
    }

    synchronized int step(int round) {
        int sum = 7 + scale(round, 1L << 32);
        level = round;
        return sum;
    }

    static int divide(int round) {
        try {
            return 100 / (round % 1000);
        } catch (ArithmeticException zero) {
            return -1;
        }
    }

    public static void main(String[] arguments) {
        Warm[] both = {new Warm(), new Warm()};
        for (int round = 0; round < 200_000; round++) {
            total += both[round % 50_000 == 49_999 ? 1 : 0].step(round);
            total += divide(round);
        }
        System.out.println(total);
    }
}
