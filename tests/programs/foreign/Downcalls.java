// since: 21
// options: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import kit.C;
import support.Show;

/** Each way in which arguments and results travel between Java and a C function. */
public class Downcalls {
    static final MethodHandle ABS = C.function("abs", C.INT_TO_INT);
    static final MethodHandle LABS = C.function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static final MethodHandle LDEXPF = C.function("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT));
    static final Arena ARENA = Arena.ofAuto();

    static MemorySegment copy(MemorySegment heap) {
        return ARENA.allocate(heap.byteSize(), 8).copyFrom(heap);
    }

    static double hot(int i) throws Throwable {
        return (int) ABS.invokeExact(-i) + (long) LABS.invokeExact((long) -i << 33)
                + (float) LDEXPF.invokeExact(1.5f, i % 9);
    }

    static Object sumDoubles(int count) throws Throwable {
        FunctionDescriptor descriptor = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        Object[] arguments = new Object[count + 1];
        arguments[0] = count;
        for (int i = 1; i <= count; i++) {
            descriptor = descriptor.appendArgumentLayouts(JAVA_DOUBLE);
            arguments[i] = i + 0.25;
        }
        return C.function("sum_doubles", descriptor, Linker.Option.firstVariadicArg(1)).invokeWithArguments(arguments);
    }

    public static void main(String[] arguments) throws Throwable {
        double sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum);
        Show.value("byte", () -> C.function("negate", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invoke((byte) 5));
        Show.value("stack", () -> C.function("weigh", C.MANY).invoke((byte) -1, 2.5, (short) -3, 4.5f, 5, 6.5, 7L,
                8.5f, 9, 10.5, 11L, 12.5f, (byte) -13, 14.5, 15L, 16.5f, (short) -17, 18.5f, 19.5));
        Show.value("variadic", () -> sumDoubles(3));
        Show.value("variadic, on the stack", () -> sumDoubles(11));

        MemorySegment mixed = copy(MemorySegment.ofArray(new long[] {Double.doubleToLongBits(1.5), 1L << 40}));
        Show.value("mixed struct", () -> C.mixed(
                C.function("advance", FunctionDescriptor.of(C.MIXED, C.MIXED, JAVA_INT)).invoke(ARENA, mixed, 3)));
        Show.value("floats", () -> ((MemorySegment) C.function("rotate", FunctionDescriptor.of(C.FLOATS, C.FLOATS))
                .invoke(ARENA, copy(MemorySegment.ofArray(new float[] {1, 2, 3})))).toArray(JAVA_FLOAT));
        StructLayout longs = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
        Show.value("two words", () -> ((MemorySegment) C.function("ldiv",
                FunctionDescriptor.of(longs, JAVA_LONG, JAVA_LONG)).invoke(ARENA, 47L, 10L)).toArray(JAVA_LONG));
        Show.value("in memory", () -> ((MemorySegment) C.function("scale",
                FunctionDescriptor.of(C.LARGE, C.LARGE, JAVA_LONG))
                .invoke(ARENA, copy(MemorySegment.ofArray(new long[] {1, 2, 3, 4, 5})), -7L)).toArray(JAVA_LONG));

        Linker.Option errno = Linker.Option.captureCallState("errno");
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        Show.value("errno", () -> C.function("close", C.INT_TO_INT, errno).invoke(state, -1) + " "
                + state.get(JAVA_INT, 0));
        Show.value("errno with a struct", () -> C.mixed(C.function("fail_with",
                FunctionDescriptor.of(C.MIXED, JAVA_INT), errno).invoke(ARENA, state, 42)) + " " + state.get(JAVA_INT, 0));
        Show.value("no function", () -> C.LINKER.downcallHandle(C.INT_TO_INT).invoke(MemorySegment.NULL, 1));
    }
}
