// options: -Xmx32m
// collect-every: 20011
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Frames keep their objects while a thread sleeps through any number of collections. */
public class IdleStacks {
    static final int THREADS = 12;
    static final int ROUNDS = 6;
    static final Semaphore arrived = new Semaphore(0);
    static final AtomicInteger intact = new AtomicInteger();
    static Object sink;

    /** Half of the threads block in the VM, and half in native code. */
    record Gate(Semaphore permits, Pipe pipe) {
        void pass() throws IOException {
            if (pipe == null) {
                permits.acquireUninterruptibly();
            } else {
                pipe.source().read(ByteBuffer.allocate(1));
            }
        }

        void open() throws IOException {
            if (pipe == null) {
                permits.release();
            } else {
                pipe.sink().write(ByteBuffer.allocate(1));
            }
        }
    }

    static void descend(Gate gate, int depth) throws IOException {
        int[] own = {depth};
        if (depth == 0) {
            arrived.release();
            gate.pass();
        } else {
            descend(gate, depth - 1);
        }
        intact.addAndGet(own.length == 1 && own[0] == depth ? 1 : 0);
    }

    static void serve(Gate gate) {
        try {
            for (int round = 0; round < ROUNDS; round++) {
                descend(gate, 20 + round * 7 % 11);
            }
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static void churn(int mebibytes) {
        for (int i = 0; i < mebibytes * 256; i++) {
            sink = new byte[4096];
        }
    }

    public static void main(String[] arguments) throws Exception {
        Gate[] gates = new Gate[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            Gate gate = gates[i] = new Gate(new Semaphore(0), i % 2 == 0 ? null : Pipe.open());
            threads[i] = new Thread(() -> serve(gate));
            threads[i].start();
        }
        for (int round = 0; round < ROUNDS; round++) {
            arrived.acquire(THREADS);
            churn(round == 1 ? 200 : 30);
            if (round % 2 == 0) {
                System.gc();
                churn(30);
            }
            for (Gate gate : gates) {
                gate.open();
            }
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(intact + " frames were intact");
    }
}
