/** Many writes and throws, of which a condition picks one. */
public class Busy {
    int level;
    boolean flag;
    final String[] names = new String[2];

    static int tests;

    static boolean tested() {
        return ++tests > 0;
    }

    void raise(int amount) {
        level += amount;
    }

    static void check(int code) {
        throw new IllegalStateException("code " + code);
    }

    public static void main(String[] args) {
        Busy busy = new Busy();
        boolean odd = false;
        for (int round = 0; round < 200_000; round++) {
            busy.raise(round % 7 + 1);
            odd = !odd;
            try {
                check(round);
            } catch (IllegalStateException expected) {
                busy.flag = odd;
            }
        }
        java.lang.reflect.Array.set(busy.names, 1, "set");
        busy.level = 0;
        busy.level = 1;
    }
}
