/** Calls a method a fixed number of times, while another thread has its class changed over and over. */
public class Raced {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        Ledger ledger = new Ledger();
        Thread changer = new Thread(() -> {
            try {
                while (!done) {
                    Meddler.retransform(Ledger.class);
                }
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        changer.start();
        Thread[] callers = new Thread[5];
        for (int i = 0; i < callers.length; i++) {
            callers[i] = new Thread(() -> call(ledger));
            callers[i].start();
        }
        for (Thread caller : callers) {
            caller.join();
        }
        done = true;
        changer.join();
    }

    static void call(Ledger ledger) {
        for (int round = 0; round < 50; round++) {
            for (int seen = Meddler.rounds.get(); Meddler.rounds.get() == seen;) {
                Thread.yield();
            }
            for (int i = 0; i < 4; i++) {
                ledger.add(1);
            }
        }
    }
}
