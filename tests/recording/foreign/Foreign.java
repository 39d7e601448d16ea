// Downcalls, upcalls and segments whose results differ from run to run.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

public class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final AddressLayout TO_INT = ADDRESS.withTargetLayout(JAVA_INT);
    static int comparisons;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static int compare(MemorySegment first, MemorySegment second) {
        comparisons++;
        return Integer.compare(first.get(JAVA_INT, 0), second.get(JAVA_INT, 0));
    }

    static MemorySegment greet(MemorySegment argument) {
        System.out.println("a thread of C's got " + argument.address());
        return argument;
    }

    static MemorySegment stub(String name, FunctionDescriptor type, Arena arena) throws Exception {
        MethodHandle target = MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType());
        return LINKER.upcallStub(target, type, arena);
    }

    public static void main(String[] arguments) throws Throwable {
        var ofRandom = FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment numbers = arena.allocate(JAVA_INT, 2000);
            function("getrandom", ofRandom).invoke(numbers, numbers.byteSize(), 0);
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(
                    numbers, 2000L, 4L, stub("compare", FunctionDescriptor.of(JAVA_INT, TO_INT, TO_INT), arena));
            System.out.println(comparisons + " " + Arrays.hashCode(numbers.toArray(JAVA_INT)));

            VarHandle counter = JAVA_INT.varHandle();
            long sum = 0;
            for (int i = 0; i < 100_000; i++) {
                sum += (int) counter.getAndAdd(numbers, 4L * (i % 2000), i);
                sum += counter.compareAndSet(numbers, 8L, i, 0) ? 1 : (int) counter.getAndSet(numbers, 8L, i + 1);
            }
            System.out.println(sum);

            long[] inHeap = new long[9];
            function("getrandom", ofRandom, Linker.Option.critical(true))
                    .invoke(MemorySegment.ofArray(inHeap).asSlice(8), 64L, 0);
            System.out.println(Arrays.toString(inHeap));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"))
                    .invoke(state, -1);
            var pair = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
            var quotient = (MemorySegment) function("ldiv", FunctionDescriptor.of(pair, JAVA_LONG, JAVA_LONG))
                    .invoke(arena, inHeap[1], 1000L);
            System.out.println(state.get(JAVA_INT, 0) + " " + Arrays.toString(quotient.toArray(JAVA_LONG)));

            MemorySegment thread = arena.allocate(JAVA_LONG);
            function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS)).invoke(
                    thread, MemorySegment.NULL, stub("greet", FunctionDescriptor.of(ADDRESS, ADDRESS), arena), numbers);
            function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS))
                    .invoke(thread.get(JAVA_LONG, 0), MemorySegment.NULL);
            function("write", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG))
                    .invoke(1, arena.allocateFrom("written\n"), 8L);
            function("puts", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(arena.allocateFrom("C puts " + sum));
        }
    }
}
