// since: 21
// options: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.ref.WeakReference;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import kit.VirtualThreads;

/** The library's own Continuation, which some frameworks use for generators. */
public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer");
    static final ContinuationScope INNER = new ContinuationScope("inner");
    static long produced;

    static void fibonacci() {
        for (long a = 0, b = 1;; b += a, a = b - a) {
            produced = a;
            Continuation.yield(OUTER);
        }
    }

    static void generator() throws Exception {
        Continuation numbers = new Continuation(OUTER, Continuations::fibonacci);
        for (int i = 0; i < 5000; i++) {
            numbers.run();
        }
        Thread other = new Thread(numbers::run);
        other.start();
        other.join();
        System.out.println(produced + " " + VirtualThreads.methods(numbers.getStackTrace()));
    }

    static void inside() {
        System.out.println(VirtualThreads.methods(new Error().getStackTrace()).subList(0, 3));
        Continuation.yield(OUTER);
        System.out.println("inner goes on");
        Thread.yield();
        Continuation.yield(INNER);
        throw new ArithmeticException("from within");
    }

    static void nested() {
        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, Continuations::inside);
            inner.run();
            System.out.println("inner done: " + inner.isDone());
            inner.run();
        });
        outer.run();
        System.out.println(VirtualThreads.methods(outer.getStackTrace()));
        try {
            outer.run();
        } catch (ArithmeticException e) {
            System.out.println(e + " " + outer.isDone());
        }
    }

    static void tryYield() {
        try {
            Continuation.yield(OUTER);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + " " + Continuation.isPinned(OUTER));
        }
    }

    static class Initialised {
        static {
            tryYield();
        }
    }

    static void pinning() {
        new Continuation(OUTER, () -> {
            Continuation.pin();
            tryYield();
            Continuation.unpin();
            if (Runtime.version().feature() == 21) { // HotSpot 25 yields, although it says it is pinned
                synchronized (OUTER) {
                    tryYield();
                }
            }
            new Initialised();
            tryYield();
        }).run();
        System.out.println("yielded");
    }

    static WeakReference<Object> watched;

    static void collection() {
        Continuation holder = new Continuation(OUTER, () -> {
            Object held = new Object();
            watched = new WeakReference<>(held);
            Continuation.yield(OUTER);
            System.out.println(held);
        });
        holder.run();
        System.gc();
        System.out.println("kept: " + (watched.get() != null) + " " + holder.isDone());
        holder = null;
        System.gc();
        System.out.println("kept: " + (watched.get() != null));
    }

    public static void main(String[] args) throws Exception {
        generator();
        nested();
        VirtualThreads.runAll(1, id -> nested());
        pinning();
        collection();
    }
}
