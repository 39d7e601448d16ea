import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Threads that race, lock, throw, recurse and call lambdas, in code that is hot by the time that `begin` is called. */
public final class Wander {
    static final int THREADS = 3;
    static final Object lock = new Object();
    static int total;
    static volatile boolean hasBegun;

    final List<int[]> kept = new ArrayList<>();

    static int fold(int n) {
        return n < 2 ? n : fold(n - 1) + fold(n - 2);
    }

    static int check(int n) {
        if (n % 7 == 3) {
            throw new IllegalStateException();
        }
        return 12 / (n % 11);
    }

    void round(int n) {
        IntUnaryOperator scale = x -> x * n + 1;
        total += scale.applyAsInt(fold(n % 4));
        try {
            kept.add(new int[] {check(n)});
        } catch (RuntimeException refused) {
            kept.clear();
        }
        synchronized (lock) {
            total ^= n;
        }
        Thread.yield();
    }

    static void begin() {
        hasBegun = true;
    }

    static void work() {
        while (!hasBegun) {
            Thread.yield();
        }
        Wander own = new Wander();
        for (int n = 0; n < 100; n++) {
            own.round(n);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Wander warm = new Wander();
        for (int n = 0; n < 20_000; n++) {
            warm.round(n);
        }
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            workers.add(new Thread(Wander::work, "worker " + i));
            workers.get(i).start();
        }
        begin();
        for (Thread worker : workers) {
            worker.join();
        }
        System.out.println("done");
    }
}
