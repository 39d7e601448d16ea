import java.lang.Thread.State;
import java.util.concurrent.locks.LockSupport;

/** Leaves a thread in each state, and a class unprepared. Virtual threads are null before JDK 21. */
public class Bystanders {
    static final Object AWAITED = new Object(), HELD = new Object(), HELD_BY_VIRTUAL = new Object();
    static final Error STOP = new Error();
    static Thread unstarted, ended, waiting, blocked, virtualOwner, virtualWaiting, virtualBlocked;
    static Class<?> unprepared;
    static Object chosen;

    static class Unprepared implements Cloneable {}

    static Thread virtual(Runnable task) throws Exception {
        if (Runtime.version().feature() < 21) {
            return null;
        }
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (Thread) Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class).invoke(builder, task);
    }

    /** A thread may pass through the state elsewhere, as when it waits to load a class. */
    static Thread runUntil(State state, String method, Thread thread) {
        if (thread != null) {
            thread.setDaemon(true);
            thread.start();
            while (!isIn(method, thread.getStackTrace()) || thread.getState() != state) {
                Thread.yield();
            }
        }
        return thread;
    }

    static boolean isIn(String method, StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (frame.getMethodName().equals(method)) {
                return true;
            }
        }
        return false;
    }

    static void await() {
        synchronized (AWAITED) {
            try {
                AWAITED.wait();
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    static void enter() {
        synchronized (HELD) {
            HELD.notify();
        }
    }

    static void own() {
        synchronized (HELD_BY_VIRTUAL) {
            while (true) {
                LockSupport.park();
            }
        }
    }

    static Object make() {
        return new Object();
    }

    static void collect() {
        System.gc();
    }

    static void stand() {}

    static Object choose() {
        return "its own";
    }

    public static void main(String[] arguments) throws Exception {
        unprepared = Class.forName("Bystanders$Unprepared", false, Bystanders.class.getClassLoader());
        unstarted = new Thread();
        ended = new Thread();
        ended.start();
        ended.join();
        waiting = runUntil(State.WAITING, "wait", new Thread(Bystanders::await, "waiting"));
        virtualWaiting = runUntil(State.WAITING, "wait", virtual(Bystanders::await));
        virtualOwner = runUntil(State.WAITING, "park", virtual(Bystanders::own));
        synchronized (HELD) {
            blocked = runUntil(State.BLOCKED, "enter", new Thread(Bystanders::enter, "blocked"));
            virtualBlocked = runUntil(State.BLOCKED, "enter", virtual(Bystanders::enter));
            stand();
            chosen = choose();
            stand();
        }
    }
}
