import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Keeps 600 MB of accounts, and for so many seconds replaces entries of theirs, mostly of recent ones. */
public final class Ledger {
    record Entry(long amount, String note) {}

    static final int ACCOUNTS = 4_000_000;

    public static void main(String[] arguments) {
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000;
        Map<Integer, Entry> accounts = new HashMap<>();
        for (int account = 0; account < ACCOUNTS; account++) {
            accounts.put(account, new Entry(0, "opened " + account));
        }
        SplittableRandom random = new SplittableRandom(1);
        long total = 0;
        for (int day = 0; System.nanoTime() < end; day++) {
            for (int i = 0; i < 100_000; i++) {
                int account = (day * 1000 + random.nextInt(50_000)) % ACCOUNTS;
                Entry last = accounts.get(account);
                total += last.note().length();
                accounts.put(account, new Entry(last.amount() + i, "paid " + i));
            }
        }
        System.out.println(total > 0);
    }
}
