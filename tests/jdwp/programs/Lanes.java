/** Threads that each run hot code and, now and then, pass a numbered milestone. */
public class Lanes extends Thread {
    static final Lanes[] ALL = {new Lanes(), new Lanes(), new Lanes()};
    static volatile boolean released;

    int milestone;
    volatile int passed;
    int noise;

    int pass(int number) {
        milestone = number;
        return number;
    }

    void stretch() {
        for (int i = 1; i <= 20_000; i++) {
            noise = noise * 31 + i;
            if (i % 10_000 == 0) {
                passed = pass(passed + 1);
            }
        }
    }

    @Override
    public void run() {
        while (!released) {
            stretch();
            Thread.yield();
        }
    }

    public static void main(String[] arguments) {
        for (Lanes lane : ALL) {
            lane.start();
        }
        System.out.println("started");
    }
}
