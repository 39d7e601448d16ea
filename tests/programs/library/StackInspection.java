// Stack traces, StackWalker, and who counts as the caller.
import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.Semaphore;
import support.Show;

public class StackInspection {
    static class Custom extends RuntimeException {
        Custom() {
            this("message");
        }

        Custom(String message) {
            super(message);
        }

        public synchronized Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Holder {
        final Throwable made = new Custom();
    }

    static class Context extends SecurityManager {
        Class<?>[] classes() {
            return getClassContext();
        }
    }

    static Object recurse(int depth, Show.Action action) throws Throwable {
        return depth == 0 ? action.run() : recurse(depth - 1, action);
    }

    static Object walk(Option... options) {
        return StackWalker.getInstance(Set.of(options)).walk(frames -> frames.toArray());
    }

    public static void look() {
        Show.value("trace", () -> new Throwable().getStackTrace());
        Show.value("walk", () -> walk());
        Show.value("with reflection", () -> walk(Option.SHOW_REFLECT_FRAMES));
        Show.value("context", () -> new Context().classes());
        System.out.println(StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass());
    }

    static void otherThread() throws Exception {
        Semaphore gate = new Semaphore(0);
        Thread thread = new Thread(gate::acquireUninterruptibly);
        Show.value("new", thread::getStackTrace);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        Show.value("parked", thread::getStackTrace);
        Show.value("listed", () -> Arrays.equals(Thread.getAllStackTraces().get(thread),
                thread.getStackTrace()));
        gate.release();
        thread.join();
        Show.value("ended", thread::getStackTrace);
    }

    public static void main(String[] arguments) throws Throwable {
        Show.value("own frames are dropped", () -> new Holder().made.getStackTrace());
        look();
        StackInspection.class.getMethod("look").invoke(null);
        MethodHandles.lookup().findStatic(StackInspection.class, "look", MethodType.methodType(void.class))
                .invokeExact();
        Show.value("limit", () -> recurse(2000, () -> new Throwable().getStackTrace().length));
        Show.value("batches", () -> recurse(2000, () -> ((Object[]) walk()).length));
        Show.value("hidden", () -> Arrays.copyOf((Object[]) walk(Option.SHOW_HIDDEN_FRAMES), 4));
        StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).forEach(frame -> Show.value("frame",
                () -> new Object[] {frame.getDeclaringClass(), frame.getMethodType(),
                        frame.getDescriptor(), frame.getByteCodeIndex(), frame.isNativeMethod()}));
        try {
            new Object().notify();
        } catch (IllegalMonitorStateException thrown) {
            Show.value("native", thrown::getStackTrace);
        }
        otherThread();
    }
}
