import java.util.concurrent.locks.ReentrantLock;

/** Deadlocks two threads, says so, and ends when its input does. */
public class Deadlock {
    public static void main(String[] arguments) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread second = new Thread(() -> {
            lock.lock();
            synchronized (Deadlock.class) {}
        }, "second\033[2J\n");
        Thread first = new Thread(() -> {
            synchronized (Deadlock.class) {
                second.start();
                while (second.getState() != Thread.State.BLOCKED) Thread.yield();
                lock.lock();
            }
        }, "first");
        first.start();
        while (first.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println("stuck");
        System.in.read();
        System.exit(0);
    }
}
