import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Hot code of every shape that the compiler treats specially. It runs until a debugger sets `done`. */
public class Heated {
    static boolean done;
    static long digest;
    static int step = 1;
    static final int[] TABLE = new int[64];
    static final Parts PARTS = new Parts();

    record Point(int x, int y) {}

    interface Shape {
        double area(float scale);
    }

    static class Square implements Shape {
        int side = 3;

        public double area(float scale) {
            return side * side * scale;
        }
    }

    static class Circle implements Shape {
        public synchronized double area(float scale) {
            return Math.floor(scale * Math.PI);
        }
    }

    /** A debugger swaps this class for one with another SALT. */
    static class Parts {
        static final int SALT = 0x5a175a17;
        static final MethodHandle MIX = findMix();
        static int calls;
        int level;
        long total;
        Shape[] shapes = {new Square(), new Circle()};

        static MethodHandle findMix() {
            try {
                return MethodHandles.lookup().findStatic(Parts.class, "mix", MethodType.methodType(int.class, int.class));
            } catch (ReflectiveOperationException missing) {
                throw new AssertionError(missing);
            }
        }

        static int mix(int value) {
            int salted = value ^ SALT;
            calls++;
            return Integer.bitCount(salted) + Math.max(value, 7);
        }

        static long wide(long a, double b, int c, float d, Object e, long f, int g, double h) {
            double unused = b * h;
            return a + (long) (b + d + h) + c + f + g + (e == null ? 0 : 1);
        }

        synchronized int locked(int value) {
            level = mix(value) & 15;
            synchronized (shapes) {
                synchronized (this) { // elided when compiled
                    total += level + wide(total, 0.5, value, 1.5f, this, 1L << 40, mix(level), value);
                }
            }
            return level;
        }

        int loops(int bias) {
            Arrays.fill(TABLE, 8, 24, bias);
            for (int i = 0; i < TABLE.length; i++) {
                TABLE[i] += bias;
            }
            System.arraycopy(TABLE, 0, TABLE, 1, 4);
            int sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += TABLE[i] * step + level;
            }
            return sum;
        }

        static int risky(int value) {
            if (value % 5 == 0) {
                throw new IllegalStateException();
            }
            return 100 / (value % 7) + TABLE[value % 66];
        }

        synchronized int guarded(int value) {
            try {
                return 1 + risky(value);
            } finally {
                total++;
            }
        }

        int catching(int value) {
            try {
                return guarded(value);
            } catch (IllegalStateException | ArithmeticException expected) {
                return mix(-value);
            }
        }

        static int recursive(int levels) {
            return levels <= 0 || levels > 9 ? mix(levels) : levels + recursive(levels - 1);
        }

        double objects(int value) throws Throwable {
            Point point = new Point(value, level);
            IntUnaryOperator shifted = each -> mix(each) + point.y();
            String text = value % 3 == 0 ? "n" + value : "none";
            int picked = switch (value & 3) {
                case 0 -> shifted.applyAsInt(point.x());
                case 1 -> (int) MIX.invokeExact(value);
                default -> text.equals("none") ? new Point(value, 2).x() : text.length();
            };
            return picked + shapes[value & 1].area(picked);
        }
    }

    static long round(int value) throws Throwable {
        long sum = PARTS.locked(value) + PARTS.loops(value);
        sum += Parts.recursive(value % 4) + (long) PARTS.objects(value);
        return sum + PARTS.catching(value);
    }

    static void batch(int first) throws Throwable {
        for (int value = first; value < first + 3000 && !done; value++) {
            try {
                digest = digest * 31 + round(value & 1023);
            } catch (IndexOutOfBoundsException expected) {
                digest++;
            }
        }
    }

    public static void main(String[] arguments) throws Throwable {
        for (int first = 0; !done; first += 1000) {
            batch(first);
        }
        System.out.println(digest + " " + PARTS.total + " " + Parts.calls);
    }
}
