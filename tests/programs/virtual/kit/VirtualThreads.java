package kit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class VirtualThreads {
    public interface Task {
        void run() throws Exception;
    }

    public interface NumberedTask {
        void run(int id) throws Exception;
    }

    public static Thread start(Task task) {
        return Thread.ofVirtual().start(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new RuntimeException(e);
            }
        });
    }

    public static List<Thread> startAll(int count, NumberedTask task) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(start(() -> task.run(id)));
        }
        return threads;
    }

    public static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void runAll(int count, NumberedTask task) throws InterruptedException {
        join(startAll(count, task));
    }

    public static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    public static List<String> methods(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(StackTraceElement::getMethodName).toList();
    }
}
