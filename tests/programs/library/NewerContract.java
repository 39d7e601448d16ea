// What JDK 21 and 25 ask of the VM in other ways than 17 does.
// since: 21
// options: --finalization=disabled --enable-native-access=ALL-UNNAMED
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import support.Show;

public class NewerContract {
    static native int version();

    static native boolean isVirtual(Object thread);

    /** -1 where JNI has no GetStringUTFLengthAsLong. */
    static native long utfLength(String text);

    static native ByteBuffer buffer();

    /** What Thread.currentThread() says of itself on a thread that attaches as a daemon. */
    static native String attachAndDescribe();

    static String describe() {
        Thread self = Thread.currentThread();
        return List.of(self.getName(), self.isDaemon(), self.getState(), self.getPriority(), self.getThreadGroup().getName()).toString();
    }

    static class Finalizable {
        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            System.out.println("finalized");
        }
    }

    private static final class Nested {}

    static void threads() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Thread parked = Thread.ofPlatform().name("parked").priority(3).daemon().start(() -> {
            while (done.getCount() > 0) {
                LockSupport.park();
            }
        });
        while (parked.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        Show.value("trace", () -> Arrays.stream(parked.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        var beans = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        var info = beans.getThreadInfo(parked.threadId());
        Show.value("info", () -> List.of(info.getThreadName(), info.getThreadState(), info.getPriority(), info.isDaemon()));
        Show.value("allocation", () -> beans.getTotalThreadAllocatedBytes() >= beans.getThreadAllocatedBytes(parked.threadId()));
        Show.value("ids", () -> List.of(Thread.currentThread().threadId(), parked.threadId() > Thread.currentThread().threadId()));
        done.countDown();
        LockSupport.unpark(parked);
        parked.join();

        // Were the unit wrong, this would take weeks, or return at once.
        long start = System.nanoTime();
        Thread.sleep(Duration.ofNanos(2_500_000));
        Show.value("slept", () -> System.nanoTime() - start >= 2_500_000);
    }

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("NewerContract");
        Show.value("JNI", () -> List.of(Integer.toHexString(version()), utfLength("a\0\u20ac"), buffer()));
        Show.value("virtual", () -> List.of(isVirtual(null), isVirtual("text"), isVirtual(Thread.currentThread()),
                isVirtual(Thread.ofVirtual().unstarted(() -> {}))));
        Show.value("attached", NewerContract::attachAndDescribe);
        threads();

        for (Class<?> type : List.of(int.class, int[].class, Nested.class, Nested[][].class, Map.Entry.class, Runnable.class)) {
            Show.value(type.getName(), () -> List.of(Modifier.toString(type.getModifiers()), type.accessFlags(), type.isPrimitive(),
                    type.isArray(), type.isInterface()));
        }
        Show.value("frames", () -> StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(frame -> frame.getMethodName() + frame.getDescriptor() + frame.getLineNumber()).toList()));

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        PhantomReference<Object> reference = new PhantomReference<>(new Finalizable(), queue);
        System.gc();
        Show.value("collected without finalization", () -> queue.remove() == reference);
    }
}
