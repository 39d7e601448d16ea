package world;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.function.IntUnaryOperator;

/** What generated methods work on. Unrelated classes keep different kinds of value at one offset. */
public final class Things {
    public interface Shape {
        int area();

        Base base();

        default int twice() {
            return 2 * area();
        }
    }

    public static class Base implements Cloneable {
        public int value = 3;
        public Base next = this;
        public Object any;
        public int[] ints;
        public Base[] children;
        public long wide = 5;
        public double real = 0.5;
        public float single = 1.5f;
        public byte tiny;
        public char letter;
        public short small;
        public boolean flag;
        public volatile int shared;

        public int step(int by) {
            return value + by;
        }

        public final Base further() {
            return next.next;
        }

        public synchronized int divide(int by) {
            return ++small / by;
        }

        public Base copy() {
            try {
                return (Base) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    public static class Left extends Base implements Shape {
        public Base left = this;

        @Override
        public int area() {
            return left.value;
        }

        @Override
        public Base base() {
            return left;
        }
    }

    public static class Right extends Base {
        public int right = WILD;

        @Override
        public int step(int by) {
            return value += by ^ right;
        }
    }

    public static final class Leaf extends Left {
        @Override
        public int step(int by) {
            return next.value - by;
        }

        @Override
        public int twice() {
            return tiny++;
        }
    }

    /** Wherever another class has a reference or a length, this has a number that is neither. */
    public static final class Numbers implements Shape {
        public int first = -WILD, b = WILD, c = WILD, d = WILD, e = WILD, f = WILD, g = WILD, h = WILD;
        public int i = WILD, j = WILD, k = WILD, l = WILD, m = WILD, n = WILD, o = WILD, p = WILD;

        @Override
        public int area() {
            return first;
        }

        @Override
        public Base base() {
            return CONSTANT;
        }
    }

    /** Reads a field before it has stored it. */
    public record Pair(Object first, Base second, int count) {
        public Pair(Object first, Base second, int count) {
            total += count();
            this.first = first;
            this.second = second;
            if (count < 0) {
                this.count = ~count;
            } else {
                this.count = count;
            }
        }
    }

    /** Has no stack trace, and so is cheap to throw. */
    public static final class Problem extends RuntimeException {
        public Problem() {
            super(null, null, false, false);
        }
    }

    private static final int WILD = 0x7fff_fff1;

    public static final Base CONSTANT = new Left();
    public static final Pair PAIR = new Pair("first", CONSTANT, 7);
    public static final int[] TABLE = new int[Inputs.SHORTEST];

    public static int total;
    public static Base current;
    public static Object anything;

    private static final VarHandle VALUE, NEXT, ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    private static final MethodHandle STEP, GET_NEXT;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            VALUE = lookup.findVarHandle(Base.class, "value", int.class);
            NEXT = lookup.findVarHandle(Base.class, "next", Base.class);
            STEP = lookup.findVirtual(Base.class, "step", MethodType.methodType(int.class, int.class))
                    .asType(MethodType.methodType(int.class, Object.class, int.class));
            GET_NEXT = lookup.findGetter(Base.class, "next", Base.class).asType(MethodType.methodType(Base.class, Object.class));
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    public static int addToValue(Base base, int amount) {
        return (int) VALUE.getAndAdd(base, amount);
    }

    public static boolean swapNext(Base base, Base expected, Base next) {
        return NEXT.compareAndSet(base, expected, next);
    }

    public static void setElement(int[] array, int index, int value) {
        ELEMENT.set(array, index, value);
    }

    public static int stepByHandle(Object base, int by) {
        try {
            return (int) STEP.invokeExact(base, by);
        } catch (Throwable thrown) {
            throw (RuntimeException) thrown;
        }
    }

    public static Base nextByHandle(Object base) {
        try {
            return (Base) GET_NEXT.invokeExact(base);
        } catch (Throwable thrown) {
            throw (RuntimeException) thrown;
        }
    }

    public static <T> T[] filled(T[] array, T element) {
        java.util.Arrays.fill(array, element);
        return array;
    }

    public static IntUnaryOperator adder(Base base) {
        return number -> number + base.next.value;
    }

    public static int bits(float value) {
        return Float.floatToIntBits(value);
    }

    public static long bits(double value) {
        return Double.doubleToLongBits(value);
    }
}
