// sizes: 600000 300000
/** Throwing through frames and finally blocks, with and without stack traces. */
public class Exceptions {
    static class Signal extends Exception {
        Signal() {
            super(null, null, false, false);
        }
    }

    static int cleanups;

    static int descend(int depth, int kind) throws Signal {
        try {
            if (depth > 0) {
                return descend(depth - 1, kind) + 1;
            }
            return switch (kind) {
                case 0 -> throw new Signal();
                case 1 -> throw new IllegalStateException("refused");
                case 2 -> Integer.parseInt("x");
                default -> kind;
            };
        } finally {
            cleanups++;
        }
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            try {
                sum += descend(round % 7, round & 3);
            } catch (Signal signal) {
                sum++;
            } catch (RuntimeException error) {
                sum += error.getMessage().length();
            }
        }
        System.out.println(sum + cleanups);
    }
}
