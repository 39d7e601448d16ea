// sizes: 5000 20
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;

/** Downcalls of small functions of the C library, critical ones too, and upcalls from qsort. */
public class NativeCalls {
    static final int COUNT = 100;
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle LDEXP = function("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    static final MethodHandle ABS =
            function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.critical(false));
    static final MethodHandle QSORT =
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

    static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor, options);
    }

    static int compare(MemorySegment first, MemorySegment second) {
        return Integer.compare(first.get(JAVA_INT, 0), second.get(JAVA_INT, 0));
    }

    static long call(MemorySegment text) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 4000; i++) {
            sum += (long) STRLEN.invokeExact(text) + (long) (double) LDEXP.invokeExact(1.5, i & 15)
                    + (int) ABS.invokeExact(-i);
        }
        return sum;
    }

    static int median(MemorySegment numbers, MemorySegment order, int seed) throws Throwable {
        for (int i = 0; i < COUNT; i++) {
            numbers.setAtIndex(JAVA_INT, i, (seed + i) * 1103515245);
        }
        QSORT.invokeExact(numbers, (long) COUNT, JAVA_INT.byteSize(), order);
        return numbers.getAtIndex(JAVA_INT, COUNT / 2);
    }

    public static void main(String[] arguments) throws Throwable {
        AddressLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
        FunctionDescriptor comparison = FunctionDescriptor.of(JAVA_INT, pointer, pointer);
        MethodHandle compare = MethodHandles.lookup().findStatic(NativeCalls.class, "compare", comparison.toMethodType());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment order = LINKER.upcallStub(compare, comparison, arena);
            MemorySegment text = arena.allocateFrom("a short text");
            MemorySegment numbers = arena.allocate(JAVA_INT, COUNT);
            long total = 0;
            for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
                total += call(text) + median(numbers, order, round);
            }
            System.out.println(total);
        }
    }
}
