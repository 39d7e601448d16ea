// vitro: -Xbatch -XX:+VerifyGraphs
// options: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import static java.lang.invoke.MethodType.methodType;

import hot.Hot;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** A method handle calls with erased types, in which a boolean is an int. Intrinsics keep their own. */
public class HandledIntrinsics {
    /** Unsafe's own constants have another type from JDK 25 on. */
    static final long ARRAY_BASE = 16;

    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final MethodHandle SET_INT = atomic("compareAndSetInt", boolean.class, int.class);
    static final MethodHandle SET_LONG = atomic("weakCompareAndSetLong", boolean.class, long.class);
    static final MethodHandle SET_REFERENCE = atomic("compareAndSetReference", boolean.class, Object.class);
    static final MethodHandle EXCHANGE_INT = atomic("compareAndExchangeInt", int.class, int.class);

    static MethodHandle atomic(String name, Class<?> result, Class<?> value) {
        try {
            return MethodHandles.lookup().bind(UNSAFE, name, methodType(result, Object.class, long.class, value, value));
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    static Object update(int round) {
        Object ints = new int[] {round % 4};
        Object longs = new long[] {round % 4};
        Object references = new Object[] {round % 4};
        try {
            return List.of((boolean) SET_INT.invokeExact(ints, ARRAY_BASE, 2, 7),
                    (boolean) SET_LONG.invokeExact(longs, ARRAY_BASE, 2L, 7L),
                    (boolean) SET_REFERENCE.invokeExact(references, ARRAY_BASE, (Object) 2, (Object) 7),
                    (int) EXCHANGE_INT.invokeExact(ints, ARRAY_BASE, 3, 8));
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    public static void main(String[] arguments) {
        Hot.run("atomics", HandledIntrinsics::update);
    }
}
