package kit;

import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;

/** The types and functions of CFunctions.c, and the C library's. */
public final class C {
    public static final Linker LINKER = Linker.nativeLinker();
    public static final StructLayout MIXED = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG);
    public static final StructLayout FLOATS = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
    public static final StructLayout LARGE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));
    public static final FunctionDescriptor INT_TO_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    public static final FunctionDescriptor MANY = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_DOUBLE,
            JAVA_SHORT, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE, JAVA_LONG,
            JAVA_FLOAT, JAVA_BYTE, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_SHORT, JAVA_FLOAT, JAVA_DOUBLE);

    static {
        System.loadLibrary("CFunctions");
    }

    public static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        MemorySegment address = SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).find(name).orElseThrow();
        return LINKER.downcallHandle(address, descriptor, options);
    }

    public static MemorySegment pointer(java.util.function.IntUnaryOperator function, Arena arena)
            throws ReflectiveOperationException {
        MethodHandle apply = MethodHandles.publicLookup().findVirtual(java.util.function.IntUnaryOperator.class,
                "applyAsInt", INT_TO_INT.toMethodType());
        return LINKER.upcallStub(apply.bindTo(function), INT_TO_INT, arena);
    }

    public static String mixed(Object struct) {
        MemorySegment segment = (MemorySegment) struct;
        return segment.get(JAVA_DOUBLE, 0) + " " + segment.get(JAVA_LONG, 8);
    }
}
