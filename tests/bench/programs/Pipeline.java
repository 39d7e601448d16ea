// sizes: 150 1
import java.util.*;
import java.util.concurrent.*;

/** Passes messages between threads through blocking queues. */
public class Pipeline {
    record Message(int number, String text) {}

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        int count = rounds * 50_000;
        BlockingQueue<Message> first = new ArrayBlockingQueue<>(1024), second = new LinkedBlockingQueue<>(1024);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> {
            for (int i = 0; i < count; i++) {
                first.put(new Message(i, "message " + i));
            }
            return null;
        });
        pool.submit(() -> {
            for (int i = 0; i < count; i++) {
                Message message = first.take();
                second.put(new Message(message.number, message.text.toUpperCase(Locale.ROOT)));
            }
            return null;
        });
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += second.take().text.hashCode();
        }
        pool.shutdown();
        System.out.println(total);
    }
}
