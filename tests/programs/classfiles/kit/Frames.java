package kit;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Set;

/** Digests the slots, operands and monitors in the frames of generated code. Needs java.lang open. */
public class Frames {
    private static final int PERIOD = 23, MODE_COMPILED = 2;

    public static long digest;
    public static int compiledCount;

    private static StackWalker walker;
    private static Field mode;
    private static Field[] rows;
    private static Method bits;
    private static int calls;

    private static Field field(String name) throws ReflectiveOperationException {
        Field field = Class.forName("java.lang.LiveStackFrameInfo").getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    public static void startLooking() throws ReflectiveOperationException {
        Method getWalker = Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker", Set.class);
        getWalker.setAccessible(true);
        walker = (StackWalker) getWalker.invoke(null, Set.of());
        mode = field("mode");
        rows = new Field[] {field("locals"), field("operands"), field("monitors")};
        bits = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot").getMethod("longValue");
        bits.setAccessible(true);
    }

    /** Which NaN an operation gives is not specified. */
    private static long canonical(long value) {
        boolean floatNaN = value >>> 32 == 0 && Float.isNaN(Float.intBitsToFloat((int) value));
        long magnitude = value & Long.MAX_VALUE;
        return magnitude == Double.doubleToLongBits(Double.NaN) || floatNaN && (value & 0x3fffff) == 0 ? 1 : value;
    }

    private static void add(long value) {
        digest = digest * 1_000_003 + value;
    }

    private static void add(StackWalker.StackFrame frame) {
        try {
            compiledCount += mode.getInt(frame) == MODE_COMPILED ? 1 : 0;
            add(frame.getByteCodeIndex());
            for (Field row : rows) {
                add(-1);
                for (Object value : (Object[]) row.get(frame)) {
                    add(bits.getDeclaringClass().isInstance(value) ? canonical((long) bits.invoke(value)) : World.summary(value));
                }
            }
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Generated code calls this from anywhere. */
    public static void look() {
        if (walker != null && ++calls % PERIOD == 0) {
            walker.forEach(frame -> {
                if (frame.getClassName().equals("T")) {
                    add(frame);
                }
            });
        }
    }
}
