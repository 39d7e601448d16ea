import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Two workers, and then a deadlock between a monitor and a ReentrantLock. */
public class Threads {
    static final Object monitor = new Object();
    static final ReentrantLock lock = new ReentrantLock();
    static final CountDownLatch bothHold = new CountDownLatch(2);

    static void work(int job) {
    }

    static void meet() {
        bothHold.countDown();
        while (bothHold.getCount() > 0) {
            Thread.yield();
        }
    }

    static void left() {
        synchronized (monitor) {
            meet();
            lock.lock();
        }
    }

    static void right() {
        lock.lock();
        meet();
        synchronized (monitor) {
            work(-1);
        }
    }

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void stuck() {
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable jobs = () -> {
            for (int job = 0; job < 50; job++) {
                work(job);
            }
        };
        Thread first = start("worker", jobs);
        Thread second = start("worker", jobs);
        first.join();
        second.join();
        Thread left = start("left", Threads::left);
        Thread right = start("right", Threads::right);
        while (left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) {
            Thread.yield();
        }
        stuck();
    }
}
