import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** A small server, whose threads go on only when a test lets them. */
public class Serving {
    static final ExecutorService pool = Executors.newFixedThreadPool(6);
    static final CountDownLatch closing = new CountDownLatch(1);
    static final AtomicInteger served = new AtomicInteger();

    static int handle(int request) {
        return served.addAndGet(request);
    }

    /** Returns only if other threads run. */
    static int ask(int request) throws Exception {
        return pool.submit(() -> served.addAndGet(request)).get();
    }

    static void idle() {
        try {
            closing.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns once the new thread stands at the first instruction of handle, or has ended. */
    static Thread send(int request) {
        Thread thread = new Thread(() -> handle(request), "client-" + request);
        thread.start();
        while (thread.isAlive() && !isIn(thread, "handle")) {
            Thread.yield();
        }
        return thread;
    }

    static boolean isIn(Thread thread, String method) {
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length > 0 && frames[0].getMethodName().equals(method);
    }

    static void crowd() {
        for (int i = 0; i < 5; i++) {
            Thread thread = new Thread(Serving::idle, "idler-" + i);
            thread.start();
            while (thread.getState() != Thread.State.WAITING) {
                Thread.yield();
            }
        }
        closing.countDown();
    }

    static void steps() throws Exception {
        Thread first = send(1);
        served.addAndGet(10);
        served.addAndGet(100);
        first.join();
        System.out.println("served " + served);
    }

    static void serve() throws Exception {
        Thread first = send(1);
        Thread second = send(2);
        Thread third = send(3);
        first.join();
        second.join();
        third.join();
        System.out.println("served " + served);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "crowd" -> crowd();
            case "steps" -> steps();
            default -> serve();
        }
        pool.shutdown();
    }
}
