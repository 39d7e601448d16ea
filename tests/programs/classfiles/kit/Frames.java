package kit;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Digests the offsets, slots, operands and monitors in the frames of generated code, twice: what
 * HotSpot's interpreter keeps too, and all of it. Needs java.lang open.
 */
public class Frames {
    private static final int MODE_COMPILED = 2;
    /** One look in PERIOD counts, and after MANY_LOOKS ever fewer. */
    private static final int PERIOD = 23, MANY_LOOKS = 60;

    public static int compiledCount;

    private static final Map<String, ClassNode> classes = new HashMap<>();
    private static final Map<MethodNode, FrameKinds> kinds = new HashMap<>();
    private static Function<String, byte[]> classFiles;
    private static ToLongFunction<Object> summary;
    private static long common, whole;
    private static int looks, untilLook;

    private static StackWalker walker;
    private static Field mode, slots, operands, monitors;
    private static Method bits;

    private static Field field(String name) throws ReflectiveOperationException {
        Field field = Class.forName("java.lang.LiveStackFrameInfo").getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static void open() throws ReflectiveOperationException {
        Method getWalker = Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker", Set.class);
        getWalker.setAccessible(true);
        walker = (StackWalker) getWalker.invoke(null, Set.of());
        mode = field("mode");
        slots = field("locals");
        operands = field("operands");
        monitors = field("monitors");
        bits = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot").getMethod("longValue");
        bits.setAccessible(true);
    }

    /** Starts new digests. `files` gives null for a class whose frames do not count. */
    public static void start(Function<String, byte[]> files, ToLongFunction<Object> summarize) throws ReflectiveOperationException {
        if (walker == null) {
            open();
        }
        classFiles = files;
        summary = summarize;
        classes.clear();
        kinds.clear();
        common = whole = looks = untilLook = 0;
    }

    public static String digests() {
        return common + " " + whole;
    }

    private static boolean isPrimitive(Object cell) {
        return bits.getDeclaringClass().isInstance(cell);
    }

    /** Which NaN an operation gives is not specified, nor what lies above an int. */
    private static long valueOf(Object cell, char kind) throws ReflectiveOperationException {
        if (isPrimitive(cell) == (kind == 'A')) {
            throw new AssertionError("a cell of kind " + kind + " holds " + cell);
        }
        long value = kind == 'A' ? summary.applyAsLong(cell) : (long) bits.invoke(cell);
        return switch (kind) {
            case 'I' -> (int) value;
            case 'F' -> Float.floatToIntBits(Float.intBitsToFloat((int) value));
            case 'D' -> Double.doubleToLongBits(Double.longBitsToDouble(value));
            default -> value;
        };
    }

    /** `letters` has the kinds of the cells that count for HotSpot too. */
    private static void add(Object[] cells, String letters) throws ReflectiveOperationException {
        whole = whole * 1_000_003 + cells.length;
        for (int i = 0; i < Math.max(cells.length, letters.length()); i++) {
            if (i < letters.length() && letters.charAt(i) != '-') {
                common = common * 1_000_003 + valueOf(cells[i], letters.charAt(i));
            } else {
                whole = whole * 1_000_003 + (isPrimitive(cells[i]) ? 1 : summary.applyAsLong(cells[i]));
            }
        }
    }

    private static FrameKinds.Site siteOf(StackWalker.StackFrame frame, ClassNode holder) throws AnalyzerException {
        MethodNode method = holder.methods.stream().filter(each -> each.name.equals(frame.getMethodName())).findFirst().get();
        if (!kinds.containsKey(method)) {
            kinds.put(method, new FrameKinds(holder.name, method));
        }
        return kinds.get(method).at(frame.getByteCodeIndex());
    }

    private static void add(StackWalker.StackFrame frame) {
        ClassNode holder = classes.computeIfAbsent(frame.getClassName(), classFiles.andThen(file -> file == null ? null : FrameKinds.read(file)));
        try {
            FrameKinds.Site site = holder == null ? null : siteOf(frame, holder);
            if (site != null) {
                compiledCount += mode.getInt(frame) == MODE_COMPILED ? 1 : 0;
                common = common * 1_000_003 + frame.getByteCodeIndex();
                add((Object[]) slots.get(frame), site.slots());
                add((Object[]) operands.get(frame), site.operands());
                // HotSpot lists a monitor that has been left as null.
                Object[] held = Stream.of((Object[]) monitors.get(frame)).filter(Objects::nonNull).toArray();
                add(held, "A".repeat(held.length));
            }
        } catch (ReflectiveOperationException | AnalyzerException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Generated code calls this from anywhere. */
    public static int look() {
        if (classFiles != null && --untilLook < 0) {
            untilLook = ++looks < MANY_LOOKS ? PERIOD : PERIOD * (looks - MANY_LOOKS);
            walker.forEach(Frames::add);
        }
        return 1;
    }
}
