// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;
import java.util.function.IntSupplier;

/** Code that was compiled while a class was being initialised keeps other threads out, and later fails with it. */
public class Initializing {
    static IntSupplier escaped;
    static Thread other;
    static volatile Object seenByOther;

    static int read() {
        return Slow.value + new Slow().own;
    }

    static class Slow {
        static int value = 1;
        int own = 1;

        static {
            Hot.run("inside", round -> read());
            other.start();
            while (other.isAlive() && !isReading(other)) {
                Thread.onSpinWait();
            }
            value = 41;
        }
    }

    static boolean isReading(Thread thread) {
        StackTraceElement[] trace = thread.getStackTrace();
        return trace.length > 0 && trace[0].getMethodName().equals("read");
    }

    static class Failing {
        static int value = 5;

        static {
            escaped = new IntSupplier() {
                @Override
                public int getAsInt() {
                    return value;
                }
            };
            Hot.run("before failing", round -> escaped.getAsInt());
            value /= value - 5;
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        other = new Thread(() -> seenByOther = read());
        new Slow();
        other.join();
        System.out.println(seenByOther);
        Hot.run("failing", round -> Failing.value);
        Hot.run("after failing", round -> escaped.getAsInt());
    }
}
