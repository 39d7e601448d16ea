import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;

/** The program that the clients debug. Its argument names a method; "// @name" marks a line. */
public class Subject {
    static final Object LOCK = new Object();
    static final AtomicInteger TICKS = new AtomicInteger();
    static volatile boolean released;
    static long total = 7;
    static Subject kept;

    int count;
    String label = "caf\u00e9 \ud83d\ude00\0";
    double[] weights = {0.5, -0.0, Double.NaN};
    Object link;

    interface Shape {
        static String kind() {
            return "shape";
        }

        default int sides() {
            return 0;
        }
    }

    static class Square implements Shape {
        @Override
        public int sides() {
            return 4;
        }
    }

    static class Lazy {
        static int seed = Integer.getInteger("seed", 3);

        static int next(int value) {
            return value + seed;
        }
    }

    public static void main(String[] arguments) throws Exception {
        Subject.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    static int square(int value) {
        int result = value * value; // @square
        return result;
    }

    static void awaitRelease() {
        while (!released) {
            Thread.onSpinWait();
        }
    }

    static int fail(String message) {
        throw new IllegalStateException(message);
    }

    long mix(byte small, char letter, long wide, float ratio, List<String> names) {
        short local = -3;
        boolean flag = true;
        return small + letter + wide + (long) ratio + local + (flag ? names.size() : 0); // @mix
    }

    static void values() {
        kept = new Subject();
        Shape shape = new Square();
        long result = kept.mix((byte) -1, 'x', 1L << 40, 2.5f, new ArrayList<>(List.of("a")));
        System.out.println(result + " " + kept.count + " " + kept.weights[1] + " " + total + " " + shape.sides()); // @valuesEnd
    }

    static void steps() {
        int sum = square(2); // @steps
        sum += Lazy.next(square(3));
        IntUnaryOperator twice = value -> value * 2;
        sum += twice.applyAsInt(sum);
        for (int i = 0; i < 2; i++) {
            sum += Math.abs(i);
        }
        try {
            fail("stepped");
        } catch (IllegalStateException expected) {
            sum++;
        }
        System.out.println(sum); // @stepsEnd
    }

    static void fields() {
        kept = new Subject();
        Subject other = new Subject();
        for (int i = 1; i < 3; i++) { // @fields
            kept.count += i;
            other.count -= i;
            total *= 2;
        }
    }

    static void change(int value) throws Exception {
        value++;
        new Subject().count = value;
        kept.count = value;
        kept.count = kept.count;
        Subject.class.getDeclaredField("count").setInt(kept, 6);
        System.arraycopy(new double[] {2, 3}, 0, kept.weights, 0, 2);
    }

    static void watched() throws Exception {
        kept = new Subject();
        change(4);
        System.gc();
    }

    static void exceptions() throws InterruptedException {
        try {
            try {
                fail("inner"); // @exceptions
            } finally {
                total++;
            }
        } catch (RuntimeException expected) {
            total++;
        }
        Thread thread = new Thread(() -> fail("uncaught"), "doomed");
        thread.setUncaughtExceptionHandler((dead, error) -> System.out.println(error.getMessage()));
        thread.start();
        thread.join();
    }

    static void traces() {
        Throwable thrown = new NullPointerException();
        try {
            System.out.println(thrown.getMessage() + " " + thrown.getStackTrace()[0].getMethodName()); // @traces
        } catch (IndexOutOfBoundsException noSuchFrame) {
            System.out.println("damaged");
        }
    }

    static void monitors() throws InterruptedException {
        Thread rival = new Thread(Subject::contend, "rival"); // @monitors
        synchronized (LOCK) {
            rival.start();
            TICKS.set(1);
            awaitRelease();
            LOCK.wait();
        }
        rival.join();
    }

    static void contend() {
        while (TICKS.get() == 0) {
            Thread.onSpinWait();
        }
        synchronized (LOCK) {
            LOCK.notify();
        }
    }

    static synchronized int outer(int value) {
        total++;
        return square(value + 1) + 1;
    }

    static void frames() {
        System.out.println(outer(2) + " " + outer(4) + " " + total + " " + Thread.holdsLock(Subject.class));
    }

    long scale(long wide) {
        return wide * square(2);
    }

    static void handles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        var direct = lookup.findStatic(Subject.class, "square", MethodType.methodType(int.class, int.class));
        var virtual = lookup.findVirtual(Subject.class, "scale", MethodType.methodType(long.class, long.class));
        var constructor = lookup.findConstructor(Subject.class, MethodType.methodType(void.class));
        for (int i = 0; i < 2; i++) {
            System.out.println((int) direct.invokeExact(3) + " " + virtual.invoke((Subject) constructor.invokeExact(), 5));
        }
    }

    static int awaitLazy() {
        int unused = 0;
        return Lazy.seed + unused;
    }

    static void initializes() {
        new Thread(() -> Lazy.next(1), "rival").start(); // @initializes
        awaitRelease();
        System.out.println(awaitLazy());
    }

    @SuppressWarnings("removal")
    static void resumes() {
        Thread rival = new Thread(() -> square(1), "rival"); // @resumes
        rival.start();
        awaitRelease();
        rival.resume();
        System.out.println(total);
    }

    static void instances() {
        kept = new Subject();
        kept.link = new Subject();
        Object[] holder = {kept.link, kept.link};
        WeakReference<Object> weak = new WeakReference<>(new StringBuilder());
        Object doomed = new Subject();
        doomed = null; // @instances
        System.gc();
        System.out.println(holder.length + " " + weak.get()); // @instancesEnd
    }

    static void swaps() {
        Editable editable = new Editable();
        for (int i = 0; i < 2; i++) {
            System.out.println(editable.run()); // @swaps
        }
    }

    static void loadsDuringASwap() {
        Editable editable = new Editable();
        while (TICKS.get() == 0) { // @loadsDuringASwap
            Thread.onSpinWait();
        }
        released = Lazy.next(1) > 0;
        while (editable.run().endsWith("version")) {
            Thread.onSpinWait();
        }
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void overflow() {
        try {
            recurse(0); // @overflow
        } catch (StackOverflowError expected) {
            System.out.println("caught");
        }
    }

    static void collections() {
        Thread collector = new Thread(() -> {
            while (!released) {
                System.gc();
                Thread.yield();
            }
        });
        collector.start();
        released = true; // @collections
    }

    static void sleeps() {
        Object text = new String("constructed"); // @sleeps
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (Throwable stopped) {
            System.out.println(text + " " + stopped.getMessage());
        }
    }

    static void runInOwnLoader() throws Exception {
        URL[] path = {Subject.class.getProtectionDomain().getCodeSource().getLocation()};
        new URLClassLoader(path, null).loadClass("Editable").getConstructor().newInstance();
    }

    static void unloads() throws Exception {
        runInOwnLoader();
        while (!released) {
            System.gc();
        }
    }

    static void descend(int depth) { if (depth > 1) descend(depth - 1); }

    static void returns() {
        descend(3); // @returns
        try {
            fail("left");
        } catch (IllegalStateException expected) {
            total++;
        }
    }

    static Object type;

    static void unprepared() throws Exception {
        type = Class.forName("Editable", false, Subject.class.getClassLoader());
        total++; // @unprepared
    }

    static byte[] large() {
        return new byte[4 << 20];
    }

    static void rounds() {
        double half = StrictMath.abs(0.5);
        System.out.println(Math.floor(half) + Math.ceil(half) + Math.rint(half)); // @rounds
    }

    static int outgrow(byte[] first, String label) {
        byte[] second = new byte[first.length];
        return second.length + label.length(); // @outgrown
    }

    /** In a heap of 32 MiB, the second array fits only once the first has gone. */
    static void outgrows() {
        outgrow(new byte[17 << 20], "kept");
    }

    static void echo() throws Exception {
        System.out.println("ready");
        while (System.in.read() >= 0) {
            System.out.println(square(3));
        }
    }
}
