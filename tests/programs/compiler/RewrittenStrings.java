// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import sun.misc.Unsafe;

/** Libraries avoid a copy by putting their own bytes into a String. Code from before that must notice too. */
public class RewrittenStrings {
    static Unsafe unsafe;
    static long valueOffset;

    static String wrap(byte[] bytes) {
        String text = new String();
        unsafe.putObject(text, valueOffset, bytes);
        return text;
    }

    static int growth(String text, Runnable change) {
        int before = text.length();
        change.run();
        return text.length() - before;
    }

    static void findValue() {
        try {
            valueOffset = unsafe.objectFieldOffset(String.class.getDeclaredField("value"));
        } catch (NoSuchFieldException missing) {
            throw new AssertionError(missing);
        }
    }

    static byte[] digits(int number) {
        return Integer.toString(number).getBytes(StandardCharsets.ISO_8859_1);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        Hot.run("reused", round -> {
            String text = new String("a");
            return growth(text, () -> {
                if (Hot.late(round)) {
                    findValue();
                    unsafe.putObject(text, valueOffset, digits(round));
                }
            });
        });
        Hot.run("wrapped", round -> wrap(digits(round)).length());
    }
}
