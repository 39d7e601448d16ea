// options: -Xmx32m -XX:MaxDirectMemorySize=24m
// hotspot: -XX:+UseSerialGC -Xcomp -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,DeadSlots*::* -XX:CompileCommand=exclude,DeadSlots::main
// collect-every: 1000003
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import support.Show;

/** What only dead slots hold never causes an OutOfMemoryError, and a live slot loses nothing. */
public class DeadSlots {
    /** Two of these do not fit. */
    static final int LARGE = 17 << 20;
    static final int LENGTH = 100_000;

    /** A lazy list, of which the heap holds less than a third. */
    static class Node {
        final byte[] payload = new byte[1000];
        final int value;
        Node next;

        Node(int value) {
            this.value = value;
        }

        Node next() {
            return next != null ? next : (next = new Node(value + 1));
        }

        long sumFromThis() {
            long sum = 0;
            for (Node node = this; node.value < LENGTH; node = node.next()) {
                sum += node.value;
            }
            return sum;
        }
    }

    static long sumFromLocal() {
        Node head = new Node(0);
        long sum = 0;
        for (Node node = head; node.value < LENGTH; node = node.next()) {
            sum += node.value;
        }
        return sum;
    }

    record Wrapper(Node head) {}

    /** Compiled code does not allocate the wrapper. */
    static long sumFromWrapper(int length) {
        Wrapper wrapper = new Wrapper(new Node(0));
        long sum = 0;
        for (Node node = wrapper.head; node.value < length; node = node.next()) {
            sum += node.value;
        }
        return sum;
    }

    static long sumThroughCallers(Node head, int depth) {
        return depth == 0 ? head.sumFromThis() : sumThroughCallers(head, depth - 1) + 1;
    }

    static byte[] large(int last) {
        byte[] bytes = new byte[LARGE];
        bytes[LARGE - 1] = (byte) last;
        return bytes;
    }

    static int replacedInLoop() {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            byte[] buffer = large(i);
            sum += buffer[LARGE - 1];
        }
        return sum;
    }

    static int heldByAnotherThread() throws InterruptedException {
        CountDownLatch used = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(1);
        Thread holder = new Thread(() -> {
            byte[] buffer = large(1);
            used.countDown();
            try {
                done.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        holder.start();
        used.await();
        int last = large(2)[LARGE - 1];
        done.countDown();
        holder.join();
        return last;
    }

    static int directBuffers() {
        ByteBuffer first = ByteBuffer.allocateDirect(LARGE);
        ByteBuffer second = ByteBuffer.allocateDirect(LARGE);
        return second.capacity();
    }

    static int readOnlyByHandler() {
        byte[] kept = large(3);
        try {
            return large(4)[LARGE - 1];
        } catch (OutOfMemoryError e) {
            return kept[LARGE - 1];
        }
    }

    static boolean fits() {
        try {
            return large(0) != null;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    static String readOnlyInLaterTurn() {
        byte[] kept = large(5);
        String seen = "";
        for (int turn = 0; turn < 2; turn++) {
            switch (turn) {
                case 0 -> seen += fits();
                case 1 -> seen += kept[LARGE - 1];
                default -> throw new AssertionError();
            }
        }
        return seen;
    }

    static String fenced() {
        byte[] kept = large(6);
        WeakReference<byte[]> weak = new WeakReference<>(kept);
        String seen = fits() + " " + (weak.get() != null);
        Reference.reachabilityFence(kept);
        return seen;
    }

    public static void main(String[] arguments) {
        Show.value("local", DeadSlots::sumFromLocal);
        Show.value("wrapper", () -> {
            for (int i = 0; i < 20_000; i++) {
                sumFromWrapper(2);
            }
            return sumFromWrapper(LENGTH);
        });
        Show.value("this", () -> new Node(0).sumFromThis());
        Show.value("callers", () -> sumThroughCallers(new Node(0), 100));
        Show.value("loop", DeadSlots::replacedInLoop);
        Show.value("thread", DeadSlots::heldByAnotherThread);
        Show.value("direct", DeadSlots::directBuffers);
        Show.value("handler", DeadSlots::readOnlyByHandler);
        Show.value("later", DeadSlots::readOnlyInLaterTurn);
        Show.value("fence", DeadSlots::fenced);
    }
}
