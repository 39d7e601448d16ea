package hot;

import java.util.function.IntFunction;

/** Runs code until it has been compiled, and prints a digest of what it gave or threw. */
public final class Hot {
    static final int ROUNDS = 1500;

    public static void run(String name, IntFunction<Object> code) {
        long digest = 0;
        int thrown = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Object outcome;
            try {
                outcome = code.apply(round);
            } catch (RuntimeException | LinkageError problem) {
                outcome = problem.getClass().getName();
                thrown++;
            }
            digest = digest * 1_000_003 + String.valueOf(outcome).hashCode();
        }
        System.out.println(name + ": " + digest + ", " + thrown + " thrown");
    }

    /** True only long after the code has been compiled. */
    public static boolean late(int round) {
        return round > 1000;
    }
}
