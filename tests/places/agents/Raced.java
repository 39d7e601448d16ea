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
        for (int round = 0; round < 50; round++) {
            for (int seen = Meddler.rounds.get(); Meddler.rounds.get() == seen;) {
                Thread.yield();
            }
            for (int i = 0; i < 20; i++) {
                ledger.add(1);
            }
        }
        done = true;
        changer.join();
    }
}
