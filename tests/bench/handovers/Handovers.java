import java.util.concurrent.*;
import java.util.stream.IntStream;

/** Handovers WAY WORDS: hands over work constantly. Each task builds a text of that many words. */
public class Handovers {
    static final int BATCH = 1000;
    static final ExecutorService pool = Executors.newFixedThreadPool(2);
    static int words;

    static int work(int seed) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words; i++) {
            text.append(seed + i).append(' ');
        }
        return text.toString().hashCode();
    }

    static int executor() throws Exception {
        Future<?>[] futures = new Future<?>[BATCH];
        for (int i = 0; i < BATCH; i++) {
            int seed = i;
            futures[i] = pool.submit(() -> work(seed));
        }
        int sum = 0;
        for (Future<?> future : futures) {
            sum += (Integer) future.get();
        }
        return sum;
    }

    static int futures() {
        CompletableFuture<Integer> chain = CompletableFuture.supplyAsync(() -> work(0), pool);
        for (int i = 1; i < BATCH; i++) {
            chain = chain.thenApplyAsync(Handovers::work, pool);
        }
        return chain.join();
    }

    static final class Range extends RecursiveTask<Integer> {
        final int from, to;

        Range(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        protected Integer compute() {
            if (to - from == 1) {
                return work(from);
            }
            Range left = new Range(from, (from + to) / 2);
            left.fork();
            return new Range(left.to, to).compute() + left.join();
        }
    }

    static int threads() throws Exception {
        for (int i = 0; i < BATCH / 100; i++) {
            Thread thread = new Thread(() -> work(0));
            thread.start();
            thread.join();
        }
        return 0;
    }

    public static void main(String[] args) throws Exception {
        words = Integer.parseInt(args[1]);
        ForkJoinPool forks = new ForkJoinPool(2);
        int sum = 0;
        for (int round = 0; round < 200_000 / (50 + words); round++) {
            sum += switch (args[0]) {
                case "executor" -> executor();
                case "futures" -> futures();
                case "forks" -> forks.invoke(new Range(0, BATCH));
                case "stream" -> IntStream.range(0, BATCH).parallel().map(Handovers::work).sum();
                default -> threads();
            };
        }
        pool.shutdown();
        System.out.println(sum);
    }
}
