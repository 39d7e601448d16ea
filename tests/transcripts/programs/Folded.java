/** Compiled code takes the first two for constants, and keeps the last in a register. */
public class Folded {
    record Pair(int left, int right) {}

    static final Pair PAIR = new Pair(1, 2);
    static final String TEXT = "folded";
    static int step = 1;

    static void setStep(int value) {
        step = value;
    }

    static boolean raiseStep() {
        return ++step < 0;
    }

    static String read() {
        return PAIR.left + " " + TEXT.charAt(0);
    }

    static long sum() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += step;
        }
        return sum;
    }

    static void show() {
        String last = null;
        for (int i = 0; i < 5000; i++) {
            last = read();
        }
        System.out.println(last + " " + sum());
    }

    public static void main(String[] arguments) {
        for (int round = 0; round < 5; round++) {
            show();
        }
    }
}
