/** A short past with a thread that ends, an exception, calls, and a class that is loaded last. */
public final class Rewind {
    static int total;

    static final class Late {
        static int twice(int n) {
            return 2 * n;
        }
    }

    static int square(int n) {
        int square = n * n;
        return square;
    }

    static void work() {
        total = 100;
    } // of the worker

    public static void main(String[] arguments) throws InterruptedException {
        Thread worker = new Thread(Rewind::work, "worker");
        worker.start();
        worker.join();
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException expected) {
            worker = null;
        }
        for (int i = 1; i <= 3; i++) {
            total += square(i);
        }
        int last = Late.twice(total);
        System.out.println(last);
        Thread.sleep(300);
    } // of main
}
