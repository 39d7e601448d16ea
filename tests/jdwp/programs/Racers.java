import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntUnaryOperator;

/** Threads that race, lock, wait, throw and allocate. Its arguments are their kind, and how many rounds come first to make the code hot. */
public final class Racers {
    static final int RACERS = 3, ROUNDS = 6;
    static final Object gate = new Object();
    static final List<Cell> kept = new ArrayList<>();
    static int count;
    static int arrived;
    static Cell last;

    static int descend(int depth, Cell cell) {
        if (depth > 0) {
            return descend(depth - 1, new Cell(cell, depth)) + 1;
        }
        if (count % 2 == 0) {
            throw new Refusal();
        }
        return cell.value;
    }

    static void meet() throws InterruptedException {
        synchronized (gate) {
            arrived++;
            gate.notifyAll();
            while (arrived < RACERS) {
                gate.wait();
            }
        }
    }

    static void round(int number, int round, int churning) {
        long sum = System.nanoTime() % 7;
        IntUnaryOperator next = value -> value + number;
        count = next.applyAsInt(count);
        try {
            sum += descend(round % 3, last);
        } catch (Refusal | NullPointerException e) {
            last = new Cell(null, e.hashCode());
        }
        synchronized (kept) {
            kept.add(last);
        }
        sum += Untraced.churn(churning);
        count += (int) (sum & 1);
    }

    static void race(int number) {
        for (int round = 0; round < ROUNDS; round++) {
            round(number, round, round == ROUNDS - 2 ? 40_000 : 0);
        }
    }

    static void run(int number) {
        try {
            meet();
            race(number);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            round(0, round, 1);
        }
        Thread[] threads = new Thread[RACERS];
        for (int i = 0; i < RACERS; i++) {
            int number = i + 1;
            threads[i] = Untraced.factory(arguments[0]).newThread(() -> run(number));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(count + " " + kept.size());
    }
}

final class Cell {
    static int generation = 1; // an initialiser that makes no call
    final Cell next;
    final int value;

    Cell(Cell next, int value) {
        this.next = next;
        this.value = value;
    }
}

final class Refusal extends RuntimeException {}

/** What runs between the traced instructions: hot enough to be compiled, and to be collected. */
final class Untraced {
    static int churn(int times) {
        Map<Integer, String> names = new HashMap<>();
        for (int i = 0; i < times; i++) {
            names.put(i % 500, Integer.toString(i));
        }
        Thread.yield();
        return names.size();
    }

    static ThreadFactory factory(String kind) throws Exception {
        if (kind.equals("platform")) {
            return task -> new Thread(task, "racer");
        }
        Method factory = Class.forName("java.lang.Thread$Builder").getMethod("factory");
        return (ThreadFactory) factory.invoke(Thread.class.getMethod("ofVirtual").invoke(null));
    }

    /** For a debugger to call. It changes all that it can, and returns what it found. */
    static int meddle() {
        int found = Racers.count;
        Racers.count += 1001;
        Racers.last = new Cell(null, new Object().hashCode());
        Racers.kept.clear();
        return found;
    }
}
