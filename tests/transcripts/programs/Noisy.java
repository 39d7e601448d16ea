/** Puts a terminal's control sequences wherever a debugger may show the program's text. */
public class Noisy {
    static final String NOISE = "\033[2J\033]0;x\007\u009b31m\r\u202e\0\ud800$(touch hit)";
    static String text = NOISE;
    static char letter = '\033';
    static Object[] all = {new StringBuilder(NOISE), NOISE.toCharArray(), new java.io.File(NOISE),
                           java.util.Map.of(NOISE, NOISE), new RuntimeException(NOISE)};

    static void fail(String message) {
        synchronized (all[0]) {
            throw new IllegalStateException(message); // NAME
        }
    }

    public static void main(String[] args) {
        Thread.currentThread().setName(NOISE);
        try {
            fail(NOISE);
        } catch (IllegalStateException expected) {
            text = NOISE + 1;
        }
    }
}
