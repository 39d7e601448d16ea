import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Threads that spin, sleep, are parked and wait when main calls `ready`. */
public class Idle {
    static final BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
    static volatile boolean spinning = true;
    static volatile long turns;

    interface Job {
        void run() throws InterruptedException;
    }

    static Thread start(String name, Thread.State state, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (InterruptedException e) {
                System.out.println(name + " was interrupted");
            }
        }, name);
        thread.start();
        while (thread.getState() != state) {
            Thread.yield();
        }
        return thread;
    }

    static void spin() {
        long own = 0;
        while (spinning) {
            turns = ++own;
        }
        System.out.println("counted rightly: " + (own == turns));
    }

    /** Sleeps and collects, which the thread that is asked must survive. */
    static String ask() throws InterruptedException {
        Thread.sleep(1);
        System.gc();
        return Thread.currentThread().getName();
    }

    static void ready() {}

    public static void main(String[] args) throws InterruptedException {
        Thread sleeper = start("sleeper", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        Thread taker = start("taker", Thread.State.WAITING, () -> System.out.println("took " + queue.take()));
        Thread joiner = start("joiner", Thread.State.WAITING, sleeper::join);
        Thread spinner = start("spinner", Thread.State.RUNNABLE, Idle::spin);
        while (turns < 20_000_000) {
            Thread.yield();
        }
        ready();
        taker.join();
        spinning = false;
        spinner.join();
        sleeper.interrupt();
        joiner.join();
    }

    /** On the taker, this parks after the unpark that is meant for `take`. */
    static boolean feed() throws InterruptedException {
        boolean added = queue.add(ask());
        java.util.concurrent.locks.LockSupport.parkNanos(1);
        return added;
    }
}
