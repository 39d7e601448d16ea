// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;
import java.util.Arrays;

/** Checks that are moved out of loops must still fail at the right iteration, and only then. */
public class CountedLoops {
    static final int[] EDGES = {0, 1, -1, 7, 8, 9, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE};

    static class Box {
        int value = 3;
    }

    static void up(int[] array, int from, int to, int offset) {
        for (int i = from; i < to; i++) {
            array[i + offset] += i;
        }
    }

    static void down(int[] array, int from, int to, int offset) {
        for (int i = to - 1; i >= from; i -= 2) {
            array[i + offset] += i;
        }
    }

    static void wrapping(int[] array, int from, int to, int offset) {
        for (int i = from; i <= to; i += 3) {
            array[i + offset] += i;
        }
    }

    /** Every index up to the limit is inside the array, but the counter steps over the largest int. */
    static int overTheTop(int[] array, int from, int to, int offset) {
        int sum = 0;
        for (int i = from; i < to; i += 3) {
            sum += array[i + offset];
        }
        return sum;
    }

    /** Both checks on the outer counter leave the inner loop, and its only limit may end up last. */
    static int limitInside(int[] array, int from, int limit) {
        int sum = 0;
        for (int i = from, left = 4; left > 0; i++, left--) {
            for (int j = 0; j < 6; j++) {
                if (j % 2 == 0) {
                    if (j > 1 && i >= limit) {
                        return sum;
                    }
                } else {
                    sum += array[i];
                }
            }
        }
        return sum;
    }

    interface Loop {
        void run(int[] array, int from, int to, int offset);
    }

    static void edges(String name, Loop loop) {
        Hot.run(name, round -> {
            int[] array = new int[8];
            try {
                if (round < 700) {
                    loop.run(array, 0, 7, 0);
                } else {
                    loop.run(array, EDGES[round % 9], EDGES[round / 9 % 9], EDGES[round / 81 % 9]);
                }
                return Arrays.toString(array);
            } catch (ArrayIndexOutOfBoundsException outside) {
                return "outside " + Arrays.toString(array);
            }
        });
    }

    static int guarded(Object maybe, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (maybe instanceof Box box) {
                sum += box.value;
            } else if (maybe != null) {
                sum += ((int[]) maybe)[2];
            }
        }
        return sum;
    }

    static int aliased(Box first, Box second) {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            sum += first.value;
            second.value = sum;
        }
        return sum;
    }

    static Box published;

    /** The first box is never allocated; the second is reached by two names. */
    static int temporaries(Box old, int round) {
        int before = old.value;
        Box unseen = new Box();
        unseen.value = round;
        Box seen = new Box();
        published = round % 2 == 0 ? seen : old;
        int first = published.value;
        seen.value = unseen.value + 1;
        return before + 10 * first + 100 * published.value + old.value;
    }

    /** Entered in its innermost loop, with a monitor held and two ways out. */
    static long nested(Object lock) {
        long sum = 0;
        synchronized (lock) {
            outer:
            for (int i = 0; i < 12; i++) {
                for (int j = 0; j < 9; j++) {
                    if ((i + j) % 4 != 0) {
                        for (int k = 0; k < 900; k++) {
                            sum = sum * 31 + i * j + k;
                            if (sum % 1013 == 0) {
                                continue outer;
                            }
                        }
                    }
                    sum ^= j;
                }
            }
        }
        return Thread.holdsLock(lock) ? 0 : sum;
    }

    public static void main(String[] arguments) {
        Hot.run("limit inside", round -> limitInside(new int[8], Hot.late(round) ? Integer.MAX_VALUE - 9 : 0, 8));
        Hot.run("over the top", round -> {
            int from = Hot.late(round) ? Integer.MAX_VALUE - 4 : 0;
            return overTheTop(new int[8], from, from + 4, -from);
        });
        edges("up", CountedLoops::up);
        edges("down", CountedLoops::down);
        edges("wrapping", CountedLoops::wrapping);
        Object[] things = {new Box(), new int[3], null, new int[1], "text"};
        Hot.run("guarded", round -> guarded(things[round % (Hot.late(round) ? 5 : 3)], round % 7));
        Hot.run("aliased", round -> {
            Box box = new Box();
            return aliased(box, Hot.late(round) ? box : new Box());
        });
        Hot.run("temporaries", round -> temporaries(new Box(), round));
        System.out.println(nested(new Object()));
    }
}
