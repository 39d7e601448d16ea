// java.lang.reflect.Array with every pair of types, and with bad arguments.
import java.lang.reflect.Array;
import support.Show;

public class ReflectedArrays {
    public static void main(String[] arguments) {
        Object[] values = {true, (byte) -1, 'x', (short) -2, -3, 1L << 40, 1.1f, 2.2, "s", null};
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class,
                long.class, float.class, double.class, String.class};
        for (Class<?> type : types) {
            Object array = Array.newInstance(type, 2);
            for (Object value : values) {
                Show.value(type.getName(), () -> {
                    Array.set(array, 1, value);
                    return Array.get(array, 1);
                });
            }
            Show.value("getInt", () -> Array.getInt(array, 1));
            Show.value("getDouble", () -> Array.getDouble(array, 1));
            Show.value("setByte", () -> {
                Array.setByte(array, 1, (byte) -7);
                return Array.get(array, 1);
            });
            Show.value("past the end", () -> Array.get(array, 2));
            Show.effect("before the start", () -> Array.set(array, -1, 1));
        }
        Show.value("length of null", () -> Array.getLength(null));
        Show.value("length of text", () -> Array.getLength("text"));
        Show.value("void", () -> Array.newInstance(void.class, 1));
        Show.value("null type", () -> Array.newInstance(null, 1));
        Show.value("negative", () -> Array.newInstance(int.class, -1));
        Show.value("matrix", () -> Array.newInstance(int[].class, 2, 3));
        Show.value("negative inside", () -> Array.newInstance(int.class, 0, -3));
        Show.value("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        Show.value("too deep", () -> Array.newInstance(deepest, 0));
    }
}
