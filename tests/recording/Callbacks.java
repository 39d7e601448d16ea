// A user's JNI library whose results differ from run to run: see Callbacks.c.
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class Callbacks {
    static final List<String> heard = new ArrayList<>();
    static Object shared;
    long field;

    static native void runThreads(int count);

    native String scribble(int[] copied, long[] pinned, ByteBuffer direct);

    static native Object nest(int depth, Object outermost);

    static native void fail();

    static native void print();

    static native void quit();

    static synchronized String hear(String text, double number) {
        heard.add(Thread.currentThread().getName() + " " + text + " " + number);
        return text;
    }

    static Object descend(int depth) {
        return nest(depth, null);
    }

    public static void main(String[] arguments) {
        System.loadLibrary("Callbacks");
        if (arguments.length > 0) {
            quit();
        }
        runThreads(3);
        System.out.println(heard.size() + " " + heard.hashCode() + " " + shared);

        Callbacks target = new Callbacks();
        int[] copied = new int[1000];
        long[] pinned = new long[1001];
        ByteBuffer direct = ByteBuffer.allocateDirect(1000);
        for (int round = 0; round < 3; round++) {
            System.out.println(target.scribble(copied, pinned, direct) + " " + target.field + " "
                    + Arrays.hashCode(copied) + " " + Arrays.hashCode(pinned) + " " + direct.hashCode());
        }
        System.out.println(nest(3, "outermost"));
        try {
            fail();
        } catch (IllegalStateException error) {
            System.out.println(error);
        }
        print();
        System.out.println("the end");
    }
}
