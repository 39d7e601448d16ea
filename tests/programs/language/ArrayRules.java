import static support.Show.*;

import java.util.Arrays;

public class ArrayRules {
    static void copy(Object from, int start, Object to, int at, int count) {
        value("copy", () -> {
            System.arraycopy(from, start, to, at, count);
            return to;
        });
    }

    public static void main(String[] arguments) {
        value("defaults", () -> new Object[] {new boolean[1], new byte[1], new short[1], new long[1], new float[1], new String[1]});
        value("nested", () -> new int[2][1][3]);
        value("partial", () -> new long[2][1][]);
        value("empty outer", () -> new int[0][5]);
        int minus = -1;
        value("negative", () -> new int[minus]);
        value("negative inner", () -> new int[0][minus]);
        value("past the end", () -> (new double[2])[2]);
        value("before the start", () -> (new char[2])[minus]);
        effect("store", () -> ((Object[]) new String[1])[0] = 1);
        effect("store of an array", () -> ((Object[]) new Number[1][])[0] = new String[0]);
        effect("index before type", () -> ((Object[]) new String[1])[1] = 1);
        value("narrowing", () -> {
            byte[] bytes = {127};
            char[] chars = {0};
            short[] shorts = {-32768};
            return new int[] {++bytes[0], --chars[0], --shorts[0], bytes[0] >>>= 1};
        });
        value("clone", () -> {
            long[][] original = {{1}, {2}};
            long[][] clone = original.clone();
            clone[0][0] = 9;
            clone[1] = null;
            return new Object[] {original, clone, clone.getClass().getName()};
        });
        for (Object array : new Object[] {new int[0], new int[0][], new String[0], new Runnable[0][]}) {
            System.out.println(Arrays.asList(array instanceof Object[], array instanceof Cloneable,
                    array instanceof Cloneable[], array instanceof Comparable[], array instanceof Object[][],
                    array instanceof java.io.Serializable));
            value("cast", () -> (CharSequence[]) array);
        }
        int[] overlapping = {1, 2, 3, 4, 5};
        copy(overlapping, 0, overlapping, 1, 4);
        copy(overlapping, 2, overlapping, 0, 3);
        copy(overlapping, 5, overlapping, 5, 0);
        copy(overlapping, 3, overlapping, 0, 3);
        copy(overlapping, 0, overlapping, -1, 1);
        copy(overlapping, 0, overlapping, 0, -1);
        copy(overlapping, 0, new long[5], 0, 1);
        copy(overlapping, 0, new Object[5], 0, 1);
        copy("text", 0, overlapping, 0, 1);
        copy(null, 0, overlapping, 0, 1);
        String[] strings = new String[3];
        copy(new Object[] {"a", 2, "c"}, 0, strings, 0, 3);
        copy(new Integer[] {1}, 0, strings, 0, 1);
        value("after a failed copy", () -> strings);
    }
}
