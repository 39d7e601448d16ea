// sizes: 200 1
import java.util.*;
import java.util.concurrent.locks.*;

/** Eight threads contend for monitors and locks. */
public class Bank {
    static final class Account {
        long balance;
    }

    static final Account[] accounts = {new Account(), new Account(), new Account(), new Account()};
    static final Lock ledger = new ReentrantLock();
    static long entries;

    static void work(int seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < count; i++) {
            int from = random.nextInt(3), amount = random.nextInt(100);
            synchronized (accounts[from]) {
                synchronized (accounts[from + 1]) {
                    accounts[from].balance -= amount;
                    accounts[from + 1].balance += amount;
                }
            }
            ledger.lock();
            try {
                entries++;
            } finally {
                ledger.unlock();
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int seed = i;
            threads.add(new Thread(() -> work(seed, rounds * 50_000)));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(entries + " " + accounts[0].balance);
    }
}
