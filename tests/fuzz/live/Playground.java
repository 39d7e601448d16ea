import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;

/** What fuzz-live debugs. It may change anything of a Toy's; the Witness it only watches. */
public class Playground {
    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler((thread, stopped) -> {});
        for (int round = 0; round < Toy.GAMES; round++) {
            Toy.play(round);
        }
        long expected = Witness.round();
        Thread[] players = {new Thread(), new Thread()};
        System.out.println("ready");
        long wrong = 0;
        for (boolean isLast = false; !isLast; LockSupport.parkNanos(1_000_000)) {
            try {
                Thread.interrupted();
                isLast = System.in.available() > 0;
                wrong += Witness.round() == expected ? 0 : 1;
                for (int i = 0; i < players.length; i++) {
                    players[i] = players[i].isAlive() ? players[i] : startPlayer();
                }
            } catch (OutOfMemoryError filledByTheDebugger) {
                isLast = false;
            }
        }
        System.out.println(wrong == 0 ? "unharmed" : "wrong results");
    }

    static Thread startPlayer() {
        Thread player = new Thread(Playground::playOn, "toy");
        player.setDaemon(true);
        player.start();
        return player;
    }

    static void playOn() {
        for (int round = 0; round < 250; round++) {
            try {
                Toy.play(round);
            } catch (Throwable anything) {
                Thread.interrupted();
            }
            LockSupport.parkNanos(round % 8 == 0 ? 300_000 : 0);
        }
    }
}

/** Every round gives the same result, unless debugging has harmed it. */
class Witness {
    static long total;
    final int[] digits = new int[8];
    Witness next;
    double weight;

    static long round() {
        Witness chain = null;
        total = 1;
        for (int i = 0; i < 40; i++) {
            Witness link = new Witness();
            link.next = chain;
            chain = link;
            try {
                total = total * 31 + link.fill(i, 0.5) + link.sum();
            } catch (ArithmeticException zero) {
                total ^= 0x55;
            }
        }
        return total;
    }

    synchronized long fill(int seed, double ratio) {
        for (int i = 0; i < digits.length; i++) {
            digits[i] = seed * i + 7;
        }
        weight = seed * ratio;
        return 1000 / (seed % 16);
    }

    long sum() {
        return digits[3] + (long) weight + (next == null ? 0 : next.sum());
    }
}

/**
 * Whatever is in its fields, slots and arguments, each method soon ends and writes only to toys and
 * to arrays of kinds that nothing else here has.
 */
class Toy {
    static final int GAMES = 12;
    static final MethodHandle MIX = findMix();
    static Toy shared = new Toy();
    static Toy[] shelf = {shared, new Toy(), null};
    static double[] ratios = new double[4];
    static Throwable trouble = new IllegalStateException();
    static long total;
    static Object lock = Gate.LOCK;
    static String motto = "caf\u00e9";
    static ThreadGroup group = Thread.currentThread().getThreadGroup();
    static ClassLoader loader = Toy.class.getClassLoader();
    static Module module = Object.class.getModule();
    static Class<?> type = Toy[].class;

    boolean flag;
    byte small;
    char letter;
    int count;
    float[] weights = new float[3];
    String label = "edition 0";
    Object anything;
    Toy next;

    static MethodHandle findMix() {
        try {
            return MethodHandles.lookup().findVirtual(Toy.class, "mix",
                    MethodType.methodType(long.class, int.class, long.class, Toy.class, double.class));
        } catch (ReflectiveOperationException absent) {
            throw new AssertionError(absent);
        }
    }

    static void play(int round) throws Throwable {
        Toy toy = round % 5 == 0 ? new Toy() : shared;
        switch (round % GAMES) {
            case 0 -> total += toy.mix(round, total, shared, 0.25);
            case 1 -> total += (long) MIX.invokeExact(toy, round, total, toy, 2.0);
            case 2 -> total += twice(value -> toy.mix(1, value, null, 0));
            case 3 -> Gate.pass(toy, round);
            case 4 -> toy.count = recover(round);
            case 5 -> toy.label = new Editable().run();
            case 6 -> toy.rearrange(round);
            case 7 -> total += descend(round == 235 ? -1 : 20);
            case 8 -> toy.anything = round % 96 == 8 ? loadAnother() : new long[round % 7 * 15_000];
            case 9 -> total += (Long) Toy.class.getDeclaredMethod("descend", int.class).invoke(null, 2);
            case 10 -> toy.letter = Spare.letter(round);
            default -> replace(toy);
        }
    }

    long mix(int number, long wide, Toy other, double ratio) {
        float scale = weights[number & 1];
        for (int i = 0; (i & ~31) == 0; i++) {
            wide += count++ + (long) (ratio * scale) + (other == null ? small : other.count);
        }
        flag = !flag;
        return wide;
    }

    static long twice(LongUnaryOperator step) {
        return step.applyAsLong(step.applyAsLong(total));
    }

    void meet(int round) throws InterruptedException {
        Gate.LOCK.notifyAll();
        small++;
        Thread.yield();
        if (round % 8 == 3) {
            Gate.LOCK.wait(1);
        }
    }

    static synchronized int fail(String message) {
        throw new IllegalArgumentException(message);
    }

    static int recover(int round) {
        try {
            return round % 8 == 0 ? shared.next.next.count : fail("on purpose");
        } catch (RuntimeException caught) {
            trouble = caught;
            return round;
        } finally {
            total++;
        }
    }

    void rearrange(int round) {
        System.arraycopy(ratios, 1, ratios, 0, 2);
        ratios[2] = round;
        weights[0] += (float) ratios[0];
        shelf[2] = anything instanceof Toy toy ? toy : this;
    }

    /** A negative depth overflows the stack. */
    static long descend(int depth) {
        return depth == 0 ? total : descend(depth - 1) + 1;
    }

    static Object loadAnother() throws Exception {
        URL[] path = {Toy.class.getProtectionDomain().getCodeSource().getLocation()};
        return new URLClassLoader(path, null).loadClass("Editable").getConstructor().newInstance();
    }

    /** Also mends what the debugger has broken, so that play goes on. */
    static void replace(Toy old) {
        shared = new Toy();
        shared.next = old;
        if (old == null || old.count % 8 == 0) {
            shelf = new Toy[] {shared, old, null};
            ratios = new double[4];
        } else {
            old.next = null;
        }
    }
}

/** No toy, since a block whose slot no longer holds its lock tries to unlock for ever. */
class Gate {
    static final Object LOCK = new Object();

    static void pass(Toy toy, int round) throws InterruptedException {
        synchronized (LOCK) {
            toy.meet(round);
        }
    }
}

/** Is replaced by damaged copies of itself, and has no loop or call that damage could misdirect. */
class Spare {
    static char letter(int round) {
        return (char) ('a' + round % 26);
    }
}
