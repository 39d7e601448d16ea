import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** What to pass to the intrinsics for digests, ciphers and Base64, whose receivers are private to the library. */
class CodecInputs extends Inputs {
    static final String CIPHERS = "com.sun.crypto.provider.", DIGESTS = "sun.security.provider.";
    static final Map<String, String> CONCRETE = Map.of("SHA2", "SHA2$SHA256", "SHA5", "SHA5$SHA512");
    /** The fields that the library reads again. The others are scratch space. */
    static final List<String> STATE = List.of("state", "r", "counter", "used");
    /** Room for two turns of the widest loop, and every remainder. */
    static final int MOST_BLOCKS = 48, SIZE = 16 * MOST_BLOCKS + 40;

    static boolean covers(Class<?> holder) {
        return holder.getName().startsWith(CIPHERS) || holder.getName().startsWith(DIGESTS);
    }

    static boolean covers(Method method) {
        return covers(method.getDeclaringClass()) || method.getDeclaringClass().getEnclosingClass() == Base64.class;
    }

    static Object stateOf(Object[] inputs) {
        List<Object> values = new ArrayList<>();
        Class<?> type = inputs.length == 0 || inputs[0] == null ? Object.class : inputs[0].getClass();
        for (; covers(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (STATE.contains(field.getName())) {
                    long offset = Caller.UNSAFE.objectFieldOffset(field);
                    values.add(field.getType() == int.class ? Caller.UNSAFE.getInt(inputs[0], offset) : Caller.UNSAFE.getReference(inputs[0], offset));
                }
            }
        }
        return values.toArray();
    }

    static Object make(String name, Object... arguments) throws Throwable {
        Class<?> type = Class.forName(name);
        Class<?>[] parameters = arguments.length == 0 ? new Class<?>[0] : new Class<?>[] {Class.forName(CIPHERS + "SymmetricCipher")};
        return Caller.lookupIn(type).findConstructor(type, MethodType.methodType(void.class, parameters)).invokeWithArguments(arguments);
    }

    static Object initialized(Object cipher, Object... arguments) throws Throwable {
        Method init = Arrays.stream(cipher.getClass().getDeclaredMethods()).filter(each -> each.getName().equals("init")).findFirst().get();
        Caller.lookupIn(cipher.getClass()).unreflect(init).bindTo(cipher).invokeWithArguments(arguments);
        return cipher;
    }

    /** Inside the array; if hostile, perhaps not. */
    static int place() {
        return hostile && below(4) == 0 ? pick(new Integer[] {-1, SIZE - 8, Integer.MAX_VALUE}) : below(40);
    }

    static Object[] forMode(Method method, byte[] in, byte[] out) throws Throwable {
        boolean decrypts = method.getName().endsWith("Decrypt"), counts = method.getName().equals("implCrypt"), isAes = below(8) > 0;
        byte[] iv = bytes(isAes ? 16 : 8);
        Arrays.fill(iv, below(iv.length), iv.length - 1, (byte) -1); // so that the counter carries
        Object mode = make(method.getDeclaringClass().getName(), make(CIPHERS + (isAes ? "AESCrypt" : "DESCrypt")));
        initialized(mode, decrypts, isAes ? "AES" : "DES", bytes(isAes ? 16 + 8 * below(3) : 8), method.getName().contains("ECB") ? null : iv);
        if (counts) { // leaves a part of the key stream
            var crypt = Caller.lookupIn(mode.getClass()).unreflect(method);
            crypt.invoke(mode, in, 0, below(20), new byte[20], 0);
        }
        return of(mode, in, place(), counts ? below(16 * MOST_BLOCKS) : 16 * below(MOST_BLOCKS), out, place());
    }

    static Object[] forBase64(boolean decodes, byte[] in, byte[] out) {
        boolean forUrl = below(2) == 0;
        int start = place();
        if (!decodes) {
            return of(Base64.getEncoder(), in, start, start + 3 * below(40), out, place(), forUrl);
        }
        byte[] digits = (forUrl ? Base64.getUrlEncoder() : Base64.getEncoder()).encode(in);
        digits[below(300)] = (byte) below(256);
        return of(Base64.getDecoder(), digits, start, start + below(160), out, place(), forUrl, false);
    }

    static Object[] forCodec(Method method) {
        byte[] in = bytes(SIZE), out = below(4) == 0 ? in : bytes(SIZE);
        String name = method.getName(), holder = method.getDeclaringClass().getSimpleName();
        try {
            return switch (holder) {
                case "Encoder", "Decoder" -> forBase64(name.equals("decodeBlock"), in, out);
                case "MD5", "SHA", "SHA2", "SHA5" -> of(make(DIGESTS + CONCRETE.getOrDefault(holder, holder)), in, place());
                case "GHASH" -> of(in, place(), below(MOST_BLOCKS), new long[] {anyLong(), anyLong()}, new long[] {anyLong(), anyLong()});
                case "AESCrypt" -> of(initialized(make(CIPHERS + holder), name.contains("Decrypt"), "AES", bytes(16 + 8 * below(3))), in, place(), out, place());
                default -> forMode(method, in, out);
            };
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }
}
