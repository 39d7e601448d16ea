// since: 25
// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import kit.C;

/** A critical function works on arrays in place, while another thread makes the collector move them. */
public class CriticalCalls {
    static final Linker.Option HEAP = Linker.Option.critical(true);
    static final MethodHandle ABS = C.function("abs", C.INT_TO_INT, Linker.Option.critical(false));
    static final MethodHandle COPY =
            C.function("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), HEAP);
    static final MethodHandle CLOSE = C.function("close", C.INT_TO_INT, HEAP, Linker.Option.captureCallState("errno"));
    static volatile Object garbage;

    static long copy(MemorySegment source, int i) throws Throwable {
        int[] array = new int[8];
        array[3] = -1;
        source.set(JAVA_INT, 4, i);
        COPY.invokeExact(MemorySegment.ofArray(array).asSlice(8), source, 16L);
        return array[3] + (int) ABS.invokeExact(-i);
    }

    public static void main(String[] arguments) throws Throwable {
        Thread allocator = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 20_000; i++) {
                garbage = new byte[4000];
            }
        });
        MemorySegment[] sources = {Arena.global().allocate(16, 4), MemorySegment.ofArray(new int[4])};
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += copy(sources[i % 2], i);
        }
        allocator.join();
        int[] errno = new int[1];
        System.out.println(sum + " " + (int) CLOSE.invokeExact(MemorySegment.ofArray(errno), -1) + " " + errno[0]);
    }
}
