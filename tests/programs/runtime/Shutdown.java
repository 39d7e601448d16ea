// status: 7
import static support.Show.*;
import static support.Threads.*;

public class Shutdown {
    public static void main(String[] arguments) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("a removed hook ran"));
        runtime.addShutdownHook(removed);
        runtime.removeShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> effect("late hook", () -> runtime.addShutdownHook(new Thread()))));
        start("spinning", () -> {
            for (long[] garbage = null; ; garbage = new long[8]) Thread.yield();
        });
        try {
            start("exiting", () -> System.exit(7)).join();
        } finally {
            System.out.println("exit returned");
        }
    }
}
