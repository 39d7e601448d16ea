import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Threads that compute one result over and over, until standard input ends. Each byte there asks for a collection. */
public class Busy extends Thread {
    static final Object LOCK = new Object();
    static volatile boolean finished;
    static int shared;

    long rounds;
    long wrong;

    static class Cell {
        int value;
        Cell next;
    }

    static class Work {
        static int mix(int hash, int value) {
            return hash * 31 + value;
        }

        static int checked(int value) {
            if (value % 97 == 0) {
                throw new IllegalStateException();
            }
            return value;
        }

        static int round() {
            Map<Integer, Cell> cells = new HashMap<>();
            int hash = 0;
            for (int i = 0; i < 2000; i++) {
                Cell cell = new Cell();
                cell.value = i;
                cell.next = cells.put(i % 64, cell);
                try {
                    hash = mix(hash, checked(cell.next == null ? i : cell.next.value));
                } catch (IllegalStateException expected) {
                    synchronized (LOCK) {
                        shared++;
                    }
                }
            }
            return cells.values().stream().mapToInt(cell -> cell.value).reduce(hash, Work::mix);
        }
    }

    static final int EXPECTED = Work.round();

    @Override
    public void run() {
        while (!finished) {
            for (int i = 0; i < 50; i++) {
                wrong += Work.round() == EXPECTED ? 0 : 1;
            }
            rounds++;
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<Busy> threads = new ArrayList<>(List.of(new Busy(), new Busy(), new Busy()));
        threads.forEach(Thread::start);
        System.out.println("ready");
        while (System.in.read() >= 0) {
            System.gc();
            System.out.println("collected");
        }
        finished = true;
        for (Busy thread : threads) {
            thread.join();
            System.out.println(thread.rounds > 0 && thread.wrong == 0 ? "right" : "wrong");
        }
    }
}
