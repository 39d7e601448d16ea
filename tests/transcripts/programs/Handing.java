import java.util.concurrent.*;

/** Hands work to other threads in each of the library's ways, one at a time. */
public class Handing {
    static void work(String way) {}

    static final class Half extends RecursiveAction {
        final CountDownLatch done;

        Half(CountDownLatch done) {
            this.done = done;
        }

        @Override
        protected void compute() {
            if (done != null) {
                work("forked");
                done.countDown();
                return;
            }
            CountDownLatch stolen = new CountDownLatch(1);
            new Half(stolen).fork();
            await(stolen);
        }
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void relay(ExecutorService pool, int left, CountDownLatch done) {
        if (left > 0) {
            pool.execute(() -> relay(pool, left - 1, done));
            return;
        }
        work("relayed");
        done.countDown();
    }

    static void share(ExecutorService pool) throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Runnable shared = () -> work("shared");
        pool.execute(() -> await(gate));
        pool.execute(shared);
        pool.execute(shared);
        gate.countDown();
        pool.submit(() -> {}).get();
    }

    static void outlive(ExecutorService pool) throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        pool.execute(() -> await(gate));
        byte[] load = new byte[1];
        var weak = new java.lang.ref.WeakReference<>(load);
        Future<?> last = pool.submit(holding(load));
        load = null;
        System.gc();
        gate.countDown();
        last.get();
        pool.submit(() -> {}).get();
        System.gc();
        System.out.println("kept alive: " + (weak.get() != null));
    }

    static Runnable holding(byte[] load) {
        return () -> work("collected " + load.length);
    }

    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(() -> work("thread"), "starter");
        thread.start();
        thread.join();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.schedule(() -> work("timer"), 1, TimeUnit.MILLISECONDS).get();
        timer.shutdown();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> work("pool")).get();
        CompletableFuture<String> first = new CompletableFuture<>();
        CompletableFuture<Void> second = first.thenAcceptAsync(Handing::work, pool);
        first.complete("future");
        second.get();
        ForkJoinPool forks = new ForkJoinPool(2);
        CompletableFuture<Void> joined = new CompletableFuture<>();
        forks.execute(() -> joined.complete(new Half(null).invoke()));
        joined.get();
        CountDownLatch done = new CountDownLatch(1);
        relay(pool, 100, done);
        await(done);
        share(pool);
        outlive(pool);
        pool.shutdown();
    }
}
