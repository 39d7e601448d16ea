import static support.Show.*;
import static support.Threads.*;

import java.util.concurrent.locks.LockSupport;

/** States, interruption, parking and daemons. */
public class LifeCycle {
    static final Object lock = new Object();

    static void interruptIn(String name, Thread.State state, Effect blocking) throws InterruptedException {
        Thread thread = start(name, () -> {
            effect(name, blocking);
            System.out.println("  flag " + Thread.interrupted());
        });
        awaitState(thread, state);
        thread.interrupt();
        thread.join();
    }

    static void await(long limit) throws InterruptedException {
        synchronized (lock) {
            while (true) lock.wait(limit);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getThreadGroup().getParent() + " " + main.getState() + " " + main.getId());
        Thread thread = new Thread(() -> {
            synchronized (lock) {
                System.out.println("entered");
            }
        });
        System.out.println(thread.getState() + " " + thread.isAlive());
        synchronized (lock) {
            thread.start();
            awaitState(thread, Thread.State.BLOCKED);
            System.out.println(thread.getStackTrace()[0].getClassName() + " " + thread.isAlive());
        }
        thread.join();
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + thread.getThreadGroup());
        effect("second start", thread::start);

        interruptIn("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn("wait", Thread.State.WAITING, () -> await(0));
        interruptIn("timed wait", Thread.State.TIMED_WAITING, () -> await(Long.MAX_VALUE));
        interruptIn("join", Thread.State.WAITING, () -> main.join());
        interruptIn("park", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });
        main.interrupt();
        effect("sleep when already interrupted", () -> Thread.sleep(0));
        effect("negative sleep", () -> Thread.sleep(-1));
        LockSupport.unpark(main);
        effect("park with a permit", LockSupport::park);
        effect("park until the past", () -> LockSupport.parkUntil(1));

        Thread daemon = new Thread(() -> {
            while (true) Thread.yield();
        });
        daemon.setDaemon(true);
        daemon.start();
        System.out.println("a daemon does not keep the VM alive");
    }
}
