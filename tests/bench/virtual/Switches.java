import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Pairs of virtual threads pass numbers to and fro, each some frames deep, so each pass parks one. */
public class Switches {
    static final int PAIRS = 100;
    static final int DEPTH = 10;

    static int take(BlockingQueue<Integer> queue, int depth) throws InterruptedException {
        return depth == 0 ? queue.take() : take(queue, depth - 1);
    }

    static Thread player(BlockingQueue<Integer> in, BlockingQueue<Integer> out, int passes) {
        return Thread.startVirtualThread(() -> {
            try {
                for (int i = 0; i < passes; i++) {
                    out.put(take(in, DEPTH) + 1);
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }

    public static void main(String[] args) throws InterruptedException {
        int passes = Integer.parseInt(args[0]) / PAIRS / 2;
        List<Thread> threads = new ArrayList<>();
        List<BlockingQueue<Integer>> results = new ArrayList<>();
        for (int i = 0; i < PAIRS; i++) {
            BlockingQueue<Integer> there = new ArrayBlockingQueue<>(1);
            BlockingQueue<Integer> back = new ArrayBlockingQueue<>(1);
            there.put(0);
            threads.add(player(there, back, passes));
            threads.add(player(back, there, passes));
            results.add(there);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(results.stream().mapToLong(BlockingQueue::peek).sum());
    }
}
