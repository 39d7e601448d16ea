import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.objectweb.asm.Type;

/** Usage: Intrinsics ROWS. Calls each method that the compiler expands until the call is compiled, and prints a digest of all that it did. */
public class Intrinsics extends Numbers {
    static final List<Class<?>> FOLDED = List.of(Math.class, Integer.class, Long.class, Float.class, Double.class);
    static final int CALLS = 600, CALLS_WITH_CONSTANT = 200, HOSTILE_CALLS = 60;

    static long digestOf(Object value) {
        if (value instanceof byte[] bytes) {
            return Arrays.hashCode(bytes);
        }
        if (value != null && value.getClass().isArray()) {
            long digest = value.getClass().getName().hashCode();
            for (int i = 0; i < Array.getLength(value); i++) {
                digest = mix(digest, digestOf(Array.get(value, i)));
            }
            return digest;
        }
        return value instanceof Double number ? Double.doubleToRawLongBits(number)
                : value instanceof Float number ? Float.floatToRawIntBits(number)
                : value instanceof Number number ? number.longValue()
                : value instanceof Boolean || value instanceof Character || value instanceof String ? value.hashCode()
                : value instanceof Class<?> type ? type.getName().hashCode()
                : value == null ? 0 : value.getClass().getName().hashCode();
    }

    /** vectorizedMismatch may leave a tail for its caller to compare. */
    static int finishMismatch(Object[] inputs, int result) {
        int length = (int) inputs[4], shift = (int) inputs[5];
        if (result >= 0) {
            return result;
        }
        int from = length - ~result << shift, to = length << shift;
        int place = Arrays.mismatch((byte[]) inputs[0], from, to, (byte[]) inputs[2], from, to);
        return place < 0 ? -1 : from + place >> shift;
    }

    /** The result and the arrays that were passed, but for what the method's contract leaves open. */
    static Object outcome(String name, Function<Object[], Object> caller, Object[] inputs) {
        long before = System.nanoTime();
        Object result = caller.apply(inputs);
        return switch (name) {
            case "nanoTime" -> before <= (long) result && (long) result <= System.nanoTime();
            case "hashCode", "identityHashCode" -> (int) result == System.identityHashCode(inputs[0]);
            case "currentThread" -> ((Thread) result).getName();
            case "getCallerClass" -> ((MethodHandles.Lookup) result).lookupClass() == caller.getClass();
            case "isCompileConstant", "profileBoolean" -> result;
            case "vectorizedMismatch" -> finishMismatch(inputs, (int) result);
            case "implMontgomeryMultiply", "implMontgomerySquare" -> Arrays.copyOf((int[]) result, ((int[]) inputs[0]).length);
            default -> new Object[] {result, CodecInputs.stateOf(inputs), Arrays.stream(inputs).filter(input -> input != null && input.getClass().isArray()).toArray()};
        };
    }

    static long run(Method method, int fixed, Object constant, int calls) throws ReflectiveOperationException {
        // getCallerClass works only within a caller-sensitive method.
        Method called = method.getName().equals("getCallerClass") ? MethodHandles.class.getMethod("lookup") : method;
        Function<Object[], Object> caller = Caller.of(called, fixed, constant);
        long digest = 0;
        for (int call = 0; call < calls; call++) {
            Inputs.hostile = call >= calls - HOSTILE_CALLS;
            Object[] inputs = Inputs.forMethod(method);
            try {
                digest = mix(digest, digestOf(outcome(method.getName(), caller, inputs)));
            } catch (RuntimeException thrown) {
                // A constant may make an exact operation overflow.
                if (!Inputs.hostile && !(fixed >= 0 && thrown instanceof ArithmeticException)) {
                    throw thrown;
                }
                digest = mix(digest, digestOf(new Object[] {thrown.toString(), inputs}));
            }
        }
        return digest;
    }

    static void compare(String label, Method method) throws ReflectiveOperationException {
        boolean needsConstant = method.getName().equals("allocateInstance");
        System.out.println(label + " " + run(method, needsConstant ? 1 : -1, Type.getType(StringBuilder.class), CALLS));
        Class<?>[] types = FOLDED.contains(method.getDeclaringClass()) ? method.getParameterTypes() : new Class<?>[0];
        for (int fixed = 0; fixed < types.length; fixed++) {
            for (int edge = 0; edge < DOUBLES.length; edge++) {
                Object constant = Inputs.convert(types[fixed], LONGS[(LONGS.length - 3 + edge * 2) % LONGS.length], DOUBLES[edge]);
                System.out.println(label + " with " + constant + " at " + fixed + " " + run(method, fixed, constant, CALLS_WITH_CONSTANT));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int release = Runtime.version().feature();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] row = line.split(" ");
            if (release < Integer.parseInt(row[3]) || release > Integer.parseInt(row[4])) {
                continue;
            }
            Method method = Arrays.stream(Class.forName(row[0].replace('/', '.'), false, null).getDeclaredMethods())
                    .filter(each -> each.getName().equals(row[1]) && Type.getMethodDescriptor(each).equals(row[2]))
                    .findFirst().orElseThrow(() -> new NoSuchMethodException(line));
            if (line.endsWith("expands")) {
                compare(row[0] + "." + row[1] + row[2], method);
            }
        }
    }
}
