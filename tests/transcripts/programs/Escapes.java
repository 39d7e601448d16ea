/** Hot code throws and catches, until an exception of another class gets past the same handler. */
public class Escapes {
    static void fail(int round) {
        throw round < 50_000 ? new IllegalStateException() : new IllegalArgumentException("last");
    }

    static int attempt(int round) {
        try {
            fail(round);
            return 0;
        } catch (IllegalStateException expected) {
            return 1;
        }
    }

    public static void main(String[] arguments) {
        for (int round = 0;;) {
            round += attempt(round);
        }
    }
}
