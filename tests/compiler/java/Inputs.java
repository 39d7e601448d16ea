import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;

/** What to pass to each intrinsic. One that takes only numbers needs no case here. */
class Inputs extends Numbers {
    /** Unsafe's own constants have another type from JDK 25 on. */
    static final long ARRAY_BASE = 16;

    static final int ROOM = 70;
    static final long OUTSIDE = Caller.UNSAFE.allocateMemory(ROOM);
    static final Object[] THINGS = {null, 1, "text", new int[0], new String[0], Thread.State.NEW};
    static final Class<?>[] CLASSES = {Object.class, Comparable.class, int[].class, Object[].class, Number.class, int.class};
    static final Class<?>[] MORE_CLASSES = {((Runnable) () -> {}).getClass(), Thread.State.class, Comparable[].class, void.class};

    /** While it is false, no input makes a method throw, which would have it compiled without the intrinsic. */
    static boolean hostile;

    static Object[] of(Object... inputs) {
        return inputs;
    }

    static <T> T pick(T[] choices) {
        return choices[below(choices.length)];
    }

    /** A receiver for a method that ignores it. */
    static Object blank(Class<?> type) {
        try {
            return Caller.UNSAFE.allocateInstance(type);
        } catch (InstantiationException refused) {
            throw new AssertionError(refused);
        }
    }

    static Object convert(Class<?> type, long integer, double floating) {
        return switch (type.getName()) {
            case "boolean" -> (integer & 1) != 0;
            case "byte" -> (byte) integer;
            case "char" -> (char) integer;
            case "short" -> (short) integer;
            case "int" -> (int) integer;
            case "long" -> integer;
            case "float" -> narrow(floating);
            case "double" -> floating;
            case "java.lang.Object" -> pick(THINGS);
            case "java.lang.VirtualThread" -> blank(type);
            default -> throw new AssertionError("Inputs.java needs a case that makes a " + type);
        };
    }

    static Object any(Class<?> type) {
        return convert(type, anyLong(), anyDouble());
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** So alike that searches and comparisons go a long way. */
    static byte[] text(int length) {
        byte[] text = new byte[length];
        for (int i = 0; i < length; i++) {
            text[i] = (byte) (below(30) == 0 ? 0xe9 : 'a');
        }
        return text;
    }

    static int[] words(int length) {
        int[] words = new int[length];
        Arrays.setAll(words, i -> below(3) == 0 ? -1 : (int) anyLong());
        return words;
    }

    static int[] words(BigInteger value, int length) {
        int[] words = new int[length];
        Arrays.setAll(words, i -> value.shiftRight(32 * (length - 1 - i)).intValue());
        return words;
    }

    static Object[] montgomery(boolean squares) {
        int length = 2 + 2 * below(5);
        BigInteger modulus = new BigInteger(1, bytes(4 * length)).setBit(0).setBit(32 * length - 1);
        long inverse = -modulus.modInverse(BigInteger.ONE.shiftLeft(64)).longValue();
        int[] left = words(new BigInteger(32 * length, RANDOM).mod(modulus), length);
        int[] right = words(modulus.subtract(BigInteger.valueOf(1 + below(1000))), length);
        Object[] inputs = {right, left, words(modulus, length), length, inverse, new int[2 * length]};
        return Arrays.copyOfRange(inputs, squares ? 1 : 0, inputs.length);
    }

    static Object[] forUnsafe(Method method) {
        Class<?>[] types = method.getParameterTypes();
        if (types.length < 2) {
            return of(Caller.UNSAFE, null);
        }
        if (method.getName().equals("copyMemory0")) {
            byte[] source = bytes(ROOM);
            long base = ARRAY_BASE;
            return below(3) == 0 ? of(Caller.UNSAFE, null, outside(), source, base + below(20), (long) below(50))
                    : of(Caller.UNSAFE, source, base + below(20), below(2) == 0 ? source : bytes(ROOM), base + below(20), (long) below(50));
        }
        Class<?> type = types.length > 2 ? types[2] : method.getReturnType();
        Object[] inputs = {Caller.UNSAFE, bytes(32), ARRAY_BASE + 8L * below(3), any(type), any(type)};
        if (type == Object.class) {
            inputs[1] = of(pick(THINGS), below(2) == 0 ? inputs[3] : null);
            inputs[2] = ARRAY_BASE + Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        } else if (method.getName().endsWith("Unaligned")) {
            inputs[2] = (long) inputs[2] + below(8);
        } else if (types.length == 4 && below(2) == 0) { // the comparison is to succeed
            Caller.UNSAFE.putLong(inputs[1], (long) inputs[2], ((Number) inputs[3]).longValue());
        }
        return inputs;
    }

    static Object[] forCopy(int start, int count) {
        Object[] arrays = {bytes(ROOM), words(ROOM), Stream.generate(() -> pick(THINGS)).limit(ROOM).toArray(), new String[ROOM], null};
        Object source = arrays[below(3)];
        return of(source, start, hostile ? pick(arrays) : source, below(20), count);
    }

    static Object[] forCompression(Class<?> source, int start, int count) {
        char[] wide = new String(text(ROOM), 0).toCharArray();
        wide[below(ROOM)] += 256 * below(2);
        byte[] pairs = new byte[2 * ROOM];
        Caller.UNSAFE.copyMemory(wide, ARRAY_BASE, pairs, ARRAY_BASE, pairs.length);
        return of(source == char[].class ? wide : pairs, start, new byte[ROOM], below(20), count);
    }

    static long outside() {
        Caller.UNSAFE.copyMemory(bytes(ROOM), ARRAY_BASE, null, OUTSIDE, ROOM);
        return OUTSIDE;
    }

    static Object[] forMethod(Method method) {
        Class<?>[] types = Caller.inputsOf(method);
        // A range within ROOM; and one that may not be, for the methods that must check it.
        int start = below(20), count = below(50), loose = hostile ? below(90) - 5 : count, size = 1 + below(9);
        if (method.getDeclaringClass() == Unsafe.class) {
            return forUnsafe(method);
        }
        if (CodecInputs.covers(method)) {
            return CodecInputs.forCodec(method);
        }
        return switch (method.getDeclaringClass().getSimpleName() + "." + method.getName()) {
            case "Math.multiplyExact" -> hostile ? of(anyLong(), anyLong()) : of(anyLong() >> 32, anyLong() >> 32);
            case "Object.clone" -> of(words(count));
            case "Object.getClass", "Object.hashCode" -> of(below(2) == 0 ? new Object() : THINGS[3]);
            case "Class.isArray", "Class.isPrimitive", "Class.isInstance" -> of(pick(CLASSES), pick(THINGS));
            case "Class.getModifiers", "Class.getSuperclass", "Class.isInterface", "Class.isHidden" ->
                    of(below(4) == 0 ? pick(MORE_CLASSES) : pick(CLASSES));
            case "Array.getLength" -> of(hostile ? pick(THINGS) : below(2) == 0 ? bytes(count) : new String[start]);
            case "Class.cast" -> of(hostile ? pick(CLASSES) : Object.class, pick(THINGS));
            case "Class.isAssignableFrom" -> of(pick(CLASSES), hostile && start == 0 ? null : pick(CLASSES));
            case "Array.newArray" -> of(CLASSES[below(hostile ? 6 : 5)], loose);
            case "Reference.refersTo0" -> of(new WeakReference<>(pick(THINGS)), pick(THINGS));
            case "MethodHandleImpl.profileBoolean" -> of(start < 10, new int[2]);
            case "Preconditions.checkIndex" -> of(loose, hostile ? start - 2 : 50, null);
            case "System.arraycopy" -> forCopy(start, loose);
            case "Arrays.fill" -> {
                Object array = Array.newInstance(types[0].componentType(), ROOM - below(2)), value = any(types[0].componentType());
                yield types.length == 2 ? of(array, value) : of(array, start, start + loose, value);
            }
            case "ArraysSupport.vectorizedMismatch" -> {
                long base = ARRAY_BASE;
                int shift = below(4);
                yield of(text(ROOM), base, text(ROOM), base, count >> shift, shift);
            }
            case "ArraysSupport.vectorizedHashCode" -> {
                String wide = new String(bytes(ROOM), 0x80);
                Object[][] typed = {{bytes(ROOM), 4}, {wide.toCharArray(), 5}, {bytes(2 * ROOM), 5}, {bytes(ROOM), 8},
                    {new short[ROOM], 9}, {words(ROOM), 10}};
                java.util.Arrays.fill((short[]) typed[4][0], (short) any(short.class));
                Object[] chosen = pick(typed);
                yield of(chosen[0], start, chosen == typed[2] ? count : loose, any(int.class), chosen[1]);
            }
            case "StringCoding.hasNegatives", "StringCoding.countPositives" -> of(text(ROOM), start, count);
            case "StringLatin1.equals", "StringLatin1.compareTo" -> of(text(start), text(below(2) == 0 ? start : count));
            case "StringLatin1.indexOf" -> of(text(ROOM), 20 + count, text(size), size, start);
            case "StringLatin1.indexOfChar" -> of(text(ROOM), pick(new Integer[] {0xe9, 0x61, 0x161, 0}), start, start + count);
            case "StringLatin1.inflate" -> of(bytes(ROOM), start, types[2] == char[].class ? new char[ROOM] : new byte[2 * ROOM], below(20), count);
            case "StringUTF16.compress" -> forCompression(types[0], start, count);
            case "StringUTF16.getChar", "StringUTF16.putChar" -> of(bytes(ROOM), start, any(int.class));
            case "Adler32.updateBytes" -> of(below(65521) << 16 | below(65521), bytes(ROOM), start, count);
            case "CRC32.updateBytes0" -> of(any(int.class), bytes(ROOM), start, count);
            case "CRC32.updateByteBuffer0" -> of(any(int.class), outside(), start, count);
            case "CRC32C.updateBytes" -> of(any(int.class), bytes(ROOM), start, start + count);
            case "CRC32C.updateDirectByteBuffer" -> of(any(int.class), outside(), start, start + count);
            case "BigInteger.implMultiplyToLen" -> of(words(size), size, words(start + 1), start + 1, count < 25 && Runtime.version().feature() < 25 ? null : new int[size + start + 1]);
            case "BigInteger.implSquareToLen" -> of(words(size), size, new int[2 * size], 2 * size);
            case "BigInteger.implMulAdd" -> of(words(start + size), words(size), start, size, any(int.class));
            case "BigInteger.implMontgomeryMultiply" -> montgomery(false);
            case "BigInteger.implMontgomerySquare" -> montgomery(true);
            default -> Stream.of(types).map(Inputs::any).toArray();
        };
    }
}
