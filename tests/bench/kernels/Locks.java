// sizes: 10000000 10000
import java.util.*;

/** Synchronized methods that call one another, as in the older collections and in a simple bank. */
public class Locks {
    static class Account {
        private long balance;

        synchronized long balance() {
            return balance;
        }

        synchronized void deposit(long amount) {
            balance = balance() + amount;
        }

        synchronized void withdraw(long amount) {
            if (balance() >= amount) {
                deposit(-amount);
            }
        }
    }

    public static void main(String[] arguments) {
        Account account = new Account();
        Stack<Integer> recent = new Stack<>();
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            account.deposit(round % 100);
            account.withdraw(round % 90);
            recent.push(round % 100);
            sum += recent.pop();
        }
        System.out.println(sum + " " + account.balance());
    }
}
