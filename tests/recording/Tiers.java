import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.Phaser;

/**
 * Runs what the tiers do differently, beside a thread that races with it. Each part prints a digest
 * of the counts that it has seen, so a switch that moves by one instruction changes the output.
 */
public class Tiers {
    static final int ROUNDS = 400;
    static final MethodHandle CHOOSE;
    static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));
    static final IllegalStateException FAILURE = new IllegalStateException();
    static final int[] numbers = new int[3000];
    static final Phaser meeting = new Phaser(2);
    static int raced;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodType unary = MethodType.methodType(int.class, int.class);
            CHOOSE = MethodHandles.guardWithTest(lookup.findStatic(Tiers.class, "isOdd", unary.changeReturnType(boolean.class)),
                    lookup.findStatic(Integer.class, "reverse", unary), lookup.findStatic(Integer.class, "bitCount", unary));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Part {
        long run(int round) throws Throwable;
    }

    record Point(int x, int y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static boolean isOdd(int number) {
        return (number & 1) != 0;
    }

    static long vectors(int round) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] += round;
        }
        int sum = 0;
        for (int i = 0; i < numbers.length; i++) {
            sum += numbers[i];
        }
        return sum;
    }

    static long inlined(int round) {
        Point sum = new Point(0, 0);
        int i = 0;
        do {
            sum = sum.plus(new Point(i, round)).plus(new Point(raced, 1));
        } while (++i < 50);
        return sum.x + sum.y;
    }

    /** Its cases go straight back to the loop's head. */
    static long switches(int round) {
        for (int left = 60;;) {
            switch (--left % 7) {
                case 0, 2, 3, 5, 6:
                    continue;
                case 1:
                    round += raced;
                    continue;
                case -1:
                    return round;
            }
        }
    }

    static long handlers(int round) {
        long sum = 0;
        for (int i = -3; i < 6; i++) {
            try {
                synchronized (numbers) {
                    sum += numbers[i] / (i & 3);
                    if (isOdd(i + round)) {
                        throw FAILURE;
                    }
                }
            } catch (RuntimeException e) {
                sum += raced;
            }
        }
        return sum;
    }

    static long handles(int round) throws Throwable {
        return (int) CHOOSE.invokeExact(round) + (int) CHOOSE.invokeExact(raced);
    }

    static long mismatches(int round) {
        return Arrays.mismatch(new byte[round % 31], new byte[30]) + Arrays.mismatch(new char[round % 13], new char[12])
                + Arrays.mismatch(new int[round % 7], new int[6]);
    }

    static long digests(int round) throws Exception {
        return MessageDigest.getInstance(isOdd(round) ? "SHA-256" : "SHA-512").digest(new byte[round])[0];
    }

    static long powers(int round) {
        return BigInteger.valueOf(round).modPow(BigInteger.valueOf(65537), MODULUS).longValue();
    }

    /** The library's code throws from within a method that an intrinsic has replaced. */
    static long failingIntrinsics(int round) {
        try {
            Arrays.fill(numbers, round % 5 - 1, 9, round);
            return Math.multiplyExact(Long.MAX_VALUE, round % 3L);
        } catch (ArithmeticException | IndexOutOfBoundsException e) {
            return e.getMessage().length();
        }
    }

    static int depth;

    static void descend() {
        try {
            depth++;
            descend();
        } finally {
            depth--;
        }
    }

    static int deepest(int levels) {
        try {
            return deepest(levels + 1);
        } catch (StackOverflowError e) {
            return levels;
        }
    }

    static long overflows(int round) {
        if (round % 100 != 0) {
            return 0;
        }
        try {
            descend();
        } catch (StackOverflowError e) {
            assert depth == 0 : "a finally block ran for a try block that had not begun";
        }
        return deepest(0);
    }

    /** Each thread waits for the other between bursts, so chaos can starve neither for long. */
    static void race() {
        while (true) {
            meeting.arriveAndAwaitAdvance();
            for (int i = 0; i < 2000; i++) {
                numbers[++raced & 2047]++;
            }
        }
    }

    static void run(String name, Part part) throws Throwable {
        long digest = 0;
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 10 == 0) {
                meeting.arriveAndAwaitAdvance();
            }
            digest = digest * 31 + part.run(round) + raced;
        }
        System.out.println(name + " " + digest);
    }

    public static void main(String[] arguments) throws Throwable {
        Thread rival = new Thread(Tiers::race);
        rival.setDaemon(true);
        rival.start();
        run("vectors", Tiers::vectors);
        run("inlined", Tiers::inlined);
        run("switches", Tiers::switches);
        run("handlers", Tiers::handlers);
        run("handles", Tiers::handles);
        run("mismatches", Tiers::mismatches);
        run("digests", Tiers::digests);
        run("powers", Tiers::powers);
        run("failing intrinsics", Tiers::failingIntrinsics);
        run("overflows", Tiers::overflows);
    }
}
