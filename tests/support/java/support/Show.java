package support;

import java.util.Arrays;

/** Prints what an action gives or throws, so that two VMs can be compared. */
public class Show {
    public interface Result {
        Object get() throws Throwable;
    }

    public interface Effect {
        void run() throws Throwable;
    }

    public static void show(String label, Result action) {
        String text;
        try {
            text = Arrays.deepToString(new Object[] {action.get()});
        } catch (Throwable thrown) {
            text = "threw " + thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause());
        }
        System.out.println(label + ": " + text);
    }

    public static void attempt(String label, Effect action) {
        show(label, () -> {
            action.run();
            return "done";
        });
    }

    public static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    public static Thread start(String name, Effect body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Throwable thrown) {
                System.out.println(name + " threw " + thrown);
            }
        }, name);
        thread.start();
        return thread;
    }
}
