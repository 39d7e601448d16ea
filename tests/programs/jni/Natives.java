// collect-every: 301
import static support.Show.*;

import java.lang.reflect.*;
import java.nio.ByteBuffer;

/** A user's JNI library: Natives.c. */
public class Natives {
    static class Base {
        String describe() { return "base"; }
    }

    static class Sample extends Base {
        static long counter = 1L << 40;
        boolean z = true; byte b = -1; char c = 'c'; short s = -2; int i = 3; long j = 4; float f = 5.5f; double d = 6.25;
        Object next = "first";

        Sample() {}
        Sample(int i, String next) { this.i = i; this.next = next; }
        String describe() { return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + next + " " + counter; }
        static double sum(boolean z, byte b, char c, short s, int i, long j, float f, double d) { return (z ? 1 : 0) + b + c + s + i + j + f + d; }
    }

    static native String mixed(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text,
            double d2, float f2, long j2, int i2, Object nothing);
    static native long words(byte a, short b, char c, int d, long e, boolean f, int g, long h, byte i);
    static native byte narrow(int value);
    static native boolean truth(int value);
    static native float overloaded(float value);
    static native int overloaded(int[] values, String text);
    static native int é_$(int value);
    static native int registered(int value);
    static native void unbound(long value);
    synchronized native boolean holdsOwnLock();
    static native void bumpFields(Sample sample);
    static native Object[] call(Sample sample);
    static native String[] strings(String text);
    static native void arrays(int[] ints, double[] doubles, byte[] from, byte[] to);
    static native void fail(int how);
    static native String references(Object object);
    static native Object reflect(Method method, Field field);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer plain);
    static native int recurse(int depth);
    static native void fromThreads(int count, Object lock);

    static int callBack(int depth) {
        return recurse(depth + 1);
    }

    static void onNativeThread(Object lock) {
        Thread thread = Thread.currentThread();
        System.gc();
        System.out.println(thread.getName() + " " + thread.isDaemon() + " " + thread.getThreadGroup().getName()
                + " " + Thread.holdsLock(lock) + " " + thread.getStackTrace().length);
        value("  overflow", () -> recurse(0));
    }

    public static void main(String[] arguments) throws Exception {
        effect("absent library", () -> System.load("/absent/libAbsent.so"));
        System.loadLibrary("Natives");
        value("mixed", () -> mixed(true, (byte) -1, '\uffff', (short) -2, -3, 1L << 40, 0.5f, 0.25, "text", 8, 9, -10, 11, null));
        value("words", () -> words((byte) -1, (short) -2, '\uffff', -4, 1L << 40, true, 7, 8, (byte) -9));
        value("results", () -> narrow(200) + " " + truth(2) + " " + truth(0));
        value("names", () -> overloaded(1.5f) + " " + overloaded(new int[3], "ab") + " " + é_$(1) + " " + registered(2));
        effect("unbound", () -> unbound(1));
        value("synchronized", () -> new Natives().holdsOwnLock());
        Sample sample = new Sample();
        bumpFields(sample);
        value("fields", sample::describe);
        value("calls", () -> call(sample));
        value("strings", () -> java.util.Arrays.stream(strings("a\0é€😀z")).map(text -> text.chars().boxed().toList()).toList());
        int[] ints = {1, 2, 3};
        double[] doubles = {0.5, 1.5, 2.5};
        byte[] to = new byte[3];
        arrays(ints, doubles, new byte[] {7, 8, 9}, to);
        value("arrays", () -> new Object[] {ints, doubles, to});
        for (int how = 0; how <= 13; how++) {
            int chosen = how;
            effect("failure " + how, () -> fail(chosen));
        }
        value("references", () -> references(sample));
        value("reflection", () -> reflect(Base.class.getDeclaredMethod("describe"), Sample.class.getDeclaredField("j")));
        value("buffers", () -> buffers(ByteBuffer.allocateDirect(8).put(3, (byte) 42), ByteBuffer.allocate(8)).get(1));
        value("overflow", () -> recurse(0));
        Object lock = new Object();
        fromThreads(3, lock);
        synchronized (lock) {
            System.out.println("detaching released the lock");
        }
    }
}
