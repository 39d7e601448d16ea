// collect-every: 100003
/** Global references and interned strings, in numbers that make their tables grow several times. */
public class ManyRoots {
    static final int COUNT = 150_000;

    static native long hold(Object object, boolean weakly);

    /** Null unless the reference is of the right kind. Deletes it. */
    static native Object take(long reference, boolean weakly);

    static int round(int first) {
        long[] references = new long[COUNT];
        for (int i = 0; i < COUNT; i++) {
            references[i] = hold(Integer.toString(first + i / 2).intern(), i % 2 == 1);
        }
        System.gc();
        int same = 0;
        for (int i = COUNT - 1; i >= 0; i--) {
            same += take(references[i], i % 2 == 1) == Integer.toString(first + i / 2).intern() ? 1 : 0;
        }
        return same;
    }

    public static void main(String[] arguments) {
        System.loadLibrary("ManyRoots");
        System.out.println(round(0) + " " + round(COUNT));
    }
}
