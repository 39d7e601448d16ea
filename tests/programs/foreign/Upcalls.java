// since: 21
// options: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;
import kit.C;
import support.Show;

/** C calls back: with each kind of argument, re-entrantly, and from threads of its own. */
public class Upcalls {
    static final MethodHandle CALL_INT = C.function("call_int", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    static final Arena ARENA = Arena.ofAuto();
    static MemorySegment descend;

    static int call(MemorySegment function, int argument) {
        try {
            return (int) CALL_INT.invokeExact(function, argument);
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    /** Each level keeps a young object in its frame while the deepest collects. */
    static int descend(int depth) {
        int[] kept = {depth};
        if (depth == 0) {
            System.gc();
            return 0;
        }
        return call(descend, depth - 1) + kept[0];
    }

    static int trace(int ignored) {
        Show.value("trace", () -> Arrays.stream(new Throwable().getStackTrace()).map(f -> f.getMethodName()).toList());
        return StackWalker.getInstance().walk(frames -> (int) frames.count());
    }

    static double many(Object[] arguments) {
        System.out.println(Arrays.toString(arguments));
        return 0.25;
    }

    static MemorySegment mixed(MemorySegment floats, MemorySegment large) {
        System.out.println(Arrays.toString(floats.toArray(JAVA_FLOAT)) + Arrays.toString(large.toArray(JAVA_LONG)));
        return ARENA.allocate(C.MIXED).copyFrom(MemorySegment.ofArray(new long[] {Double.doubleToLongBits(2.5), -9}));
    }

    static MemorySegment floats(MemorySegment mixed) {
        System.out.println(C.mixed(mixed));
        return ARENA.allocate(C.FLOATS).copyFrom(MemorySegment.ofArray(new float[] {7, 8, 9}));
    }

    static MemorySegment callForStruct(String name, FunctionDescriptor descriptor) throws Throwable {
        MethodHandle target = MethodHandles.lookup().findStatic(Upcalls.class, name, descriptor.toMethodType());
        return (MemorySegment) C.function("call_" + name, FunctionDescriptor.of(descriptor.returnLayout().get(), ADDRESS))
                .invoke(ARENA, C.LINKER.upcallStub(target, descriptor, ARENA));
    }

    static void fromNewThread() throws Throwable {
        List<Thread> threads = new ArrayList<>();
        C.function("call_in_new_thread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(C.pointer(i -> {
            threads.add(Thread.currentThread());
            return trace(i);
        }, ARENA));
        Thread thread = threads.get(0);
        System.out.println("same " + (thread == threads.get(1)) + ", daemon " + thread.isDaemon());
        thread.join();
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandle many = MethodHandles.lookup().findStatic(Upcalls.class, "many",
                MethodType.methodType(double.class, Object[].class)).asCollector(Object[].class, 19);
        Show.value("stack", () -> C.function("call_many", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS))
                .invoke(C.LINKER.upcallStub(many.asType(C.MANY.toMethodType()), C.MANY, ARENA)));
        Show.value("mixed", () -> C.mixed(callForStruct("mixed", FunctionDescriptor.of(C.MIXED, C.FLOATS, C.LARGE))));
        Show.value("floats", () -> callForStruct("floats", FunctionDescriptor.of(C.FLOATS, C.MIXED)).toArray(JAVA_FLOAT));

        descend = C.pointer(Upcalls::descend, ARENA);
        System.out.println(descend(20) + " " + call(C.pointer(Upcalls::trace, ARENA), 0));
        fromNewThread();

        MemorySegment sleep = C.pointer(i -> {
            java.util.concurrent.locks.LockSupport.parkNanos(1000);
            Thread.yield();
            return Thread.currentThread().isVirtual() ? i : 0;
        }, ARENA);
        Thread.startVirtualThread(() -> System.out.println("virtual " + call(sleep, 7))).join();

        // More stubs than one block holds, and then the same memory again.
        for (int round = 0; round < 2; round++) {
            try (Arena arena = Arena.ofConfined()) {
                long sum = 0;
                for (int i = 0; i < 1300; i++) {
                    int factor = i + round;
                    sum += call(C.pointer(value -> value * factor, arena), 3);
                }
                System.out.println(sum);
            }
        }
    }
}
