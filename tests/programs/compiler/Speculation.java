// options: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.function.IntSupplier;
import jdk.internal.misc.Unsafe;

/** Each case lets the compiler rely on something, and then makes it untrue. */
public class Speculation {
    static class Base {
        int value() {
            return 1;
        }
    }

    static class Late extends Base {
        @Override
        int value() {
            return 2;
        }

        static Base make() {
            return new Late();
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final MethodHandle WIDE = find();
    static int counter;

    static MethodHandle find() {
        try {
            MethodType type = MethodType.methodType(String.class, long.class, float.class, Object.class, double.class,
                    int.class, long.class, Object.class, double.class, float.class);
            return MethodHandles.lookup().findStatic(Speculation.class, "wide", type);
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    /** Has more arguments than there are registers for them. */
    static String wide(long a, float b, Object c, double d, int e, long f, Object g, double h, float i) {
        return Hot.late(e) ? "" + g + c : "" + (a + f) + (b * i) + (d - h);
    }

    /** The override is loaded while this frame is compiled and has the old method inlined. */
    static int overridden(int round) {
        Base base = new Base();
        int sum = base.value();
        base = swap(base, round);
        return sum * 10 + base.value();
    }

    static Base swap(Base base, int round) {
        return Hot.late(round) ? Late.make() : base;
    }

    static int retargeted(int round) {
        try {
            int before = (int) INVOKER.invokeExact();
            if (round % 400 == 399) {
                SITE.setTarget(MethodHandles.constant(int.class, round));
            }
            return before * 10_000 + (int) INVOKER.invokeExact();
        } catch (Throwable problem) {
            throw new AssertionError(problem);
        }
    }

    static synchronized int locked(int divisor) {
        counter++;
        return 100 / divisor;
    }

    static int caught(int round) {
        int step = 0;
        try {
            step = 1;
            synchronized (SITE) {
                step = locked(round < 400 ? 1 : round % 3);
            }
            return step;
        } catch (IllegalStateException unrelated) {
            return -1;
        } catch (ArithmeticException expected) {
            return Thread.holdsLock(SITE) || Thread.holdsLock(Speculation.class) ? -2 : step - 10;
        } finally {
            counter += step;
        }
    }

    public static void main(String[] arguments) throws InstantiationException {
        Hot.run("overridden", Speculation::overridden);
        Hot.run("retargeted", Speculation::retargeted);
        Hot.run("caught", round -> caught(round) + " " + counter);
        IntSupplier[] suppliers = {() -> 1, () -> 2, () -> 3, () -> 4, null};
        Hot.run("receivers", round -> suppliers[round % (1 + round / 300)].getAsInt());
        Object[][] arrays = {new Object[1], new CharSequence[1], new Integer[1], new Object[1][]};
        Object[] values = {"text", null, 5, new String[0], new int[0]};
        Hot.run("stores", round -> {
            arrays[round < 500 ? 0 : round % 4][0] = values[round % 5];
            return round;
        });
        String unconstructed = (String) Unsafe.getUnsafe().allocateInstance(String.class);
        Hot.run("no bytes", round -> "ab".equals(Hot.late(round) ? unconstructed : "a" + round));
        Hot.run("negative sizes", round -> {
            try {
                return new long[round < 500 ? 2 : round % 5 - 3].length;
            } catch (NegativeArraySizeException expected) {
                return expected.getMessage() + expected.getStackTrace()[0].getLineNumber();
            }
        });
        Hot.run("wide", round -> {
            try {
                return (String) WIDE.invokeExact(1L << 40, 0.5f, (Object) "c", 0.25, round, -3L, (Object) "g", 1.5, (float) round)
                        + wide(round, 1, "c", 2, round, 3, "g", 4, 5);
            } catch (Throwable problem) {
                throw new AssertionError(problem);
            }
        });
    }
}
