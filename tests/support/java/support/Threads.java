package support;

public final class Threads {
    public static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    public static Thread start(String name, Show.Effect body) {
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
