import java.util.concurrent.CountDownLatch;

/** Starts many threads that spin until they are released, and stops after starting each. */
public class Crowd {
    static final int SIZE = 150;
    static volatile boolean released;

    static void started(Thread thread) {}

    static void gathered() {}

    public static void main(String[] arguments) throws InterruptedException {
        CountDownLatch gate = new CountDownLatch(1), running = new CountDownLatch(SIZE), done = new CountDownLatch(SIZE);
        for (int i = 0; i < SIZE; i++) {
            Thread thread = new Thread(() -> {
                try {
                    gate.await();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
                running.countDown();
                while (!released) {
                    Thread.yield();
                }
                done.countDown();
            }, "member");
            thread.start();
            started(thread);
        }
        gate.countDown();
        running.await();
        gathered();
        while (done.getCount() > 0) {
            gathered();
        }
        System.out.println("all ran");
    }
}
