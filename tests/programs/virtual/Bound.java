// since: 21
// options: -XX:+UnlockExperimentalVMOptions -XX:-VMContinuations
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

/** Without continuations a virtual thread has an OS thread, but is still listed nowhere. */
public class Bound {
    public static void main(String[] args) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        Thread thread = Thread.startVirtualThread(() -> {
            started.countDown();
            try {
                released.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        started.await();
        System.out.println(thread.getClass().getSimpleName() + " " + thread.isVirtual());
        System.out.println(Thread.getAllStackTraces().containsKey(thread));
        System.out.println(ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId()));
        released.countDown();
        thread.join();
    }
}
