// vitro: -Xbatch -XX:+VerifyGraphs
// collect-every: 0
import static java.lang.invoke.MethodHandles.constant;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A compiled loop that waits for another thread must see what that thread does. */
public class SpinLoops {
    /** Long after the loop has been compiled. */
    static final int TURNS = 20_000;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle OUTSIDE = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final MutableCallSite SITE = new MutableCallSite(constant(boolean.class, false));
    static final MethodHandle IS_SET = SITE.dynamicInvoker();

    /** Turns of the loop, in a plain field so that counting orders nothing. */
    static int turns;

    static class Answer {
        boolean isYes() {
            return false;
        }
    }

    static class Yes extends Answer {
        @Override
        boolean isYes() {
            return true;
        }
    }

    static volatile Answer answer = new Answer();
    static Object strong = new Object();

    interface Step {
        void run() throws Throwable;
    }

    static void await(String name, Step loop, Step release) throws Throwable {
        turns = 0;
        Thread releaser = new Thread(() -> {
            try {
                while (turns < TURNS) {
                    VarHandle.acquireFence();
                    Thread.yield();
                }
                release.run();
            } catch (Throwable thrown) {
                throw new AssertionError(thrown);
            }
        });
        releaser.start();
        loop.run();
        releaser.join();
        System.out.println(name + " ended");
    }

    public static void main(String[] arguments) throws Throwable {
        int[] flags = new int[6];
        await("opaque", () -> {
            while ((int) ELEMENT.getOpaque(flags, 0) == 0) turns++;
        }, () -> ELEMENT.setOpaque(flags, 0, 1));
        await("acquire", () -> {
            while ((int) ELEMENT.getAcquire(flags, 1) == 0) turns++;
        }, () -> ELEMENT.setRelease(flags, 1, 1));
        await("fence", () -> {
            for (; flags[2] == 0; turns++) VarHandle.loadLoadFence();
        }, () -> flags[2] = 1);
        await("lock", () -> {
            for (; flags[3] == 0; turns++) synchronized (flags) {}
        }, () -> flags[3] = 1);
        // No rule of the language ends this one, but HotSpot does, and programs rely on it.
        await("spin wait", () -> {
            for (; flags[4] == 0; turns++) Thread.onSpinWait();
        }, () -> flags[4] = 1);
        ByteBuffer outside = ByteBuffer.allocateDirect(4);
        await("outside the heap", () -> {
            while ((int) OUTSIDE.getVolatile(outside, 0) == 0) turns++;
        }, () -> OUTSIDE.setVolatile(outside, 0, 1));
        Thread main = Thread.currentThread();
        await("interrupt", () -> {
            while (!main.isInterrupted()) turns++;
            Thread.interrupted();
        }, main::interrupt);
        WeakReference<Object> weak = new WeakReference<>(strong);
        await("weak reference", () -> {
            while (!weak.refersTo(null)) turns++;
        }, () -> {
            strong = null;
            System.gc();
        });
        await("call site", () -> {
            while (!(boolean) IS_SET.invokeExact()) turns++;
        }, () -> SITE.setTarget(constant(boolean.class, true)));
        await("new subclass", () -> {
            while (!answer.isYes()) turns++;
        }, () -> answer = (Answer) Class.forName("SpinLoops$Yes").getDeclaredConstructor().newInstance());
    }
}
