// status: 1
public class Uncaught {
    public static void main(String[] arguments) throws Exception {
        Thread unhandled = new Thread(() -> Integer.parseInt("x"), "unhandled");
        unhandled.start();
        unhandled.join();
        Thread handled = new Thread(() -> arguments[0].length());
        handled.setUncaughtExceptionHandler((thread, error) -> System.out.println(thread.getName() + " " + error));
        handled.start();
        handled.join();
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
                System.out.println("the VM outlives main");
            } catch (InterruptedException error) {
                throw new AssertionError(error);
            }
        }).start();
        throw new IllegalStateException("from main", new Error("cause"));
    }
}
