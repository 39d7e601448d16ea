// vitro: -Xbatch -XX:+VerifyGraphs -XX:DeoptimizeGap=0
import hot.Hot;

/** Loads that look as if they could be merged, or leave their loop, but must not. */
public class Hoisting {
    static class Box {
        int value = 3;
        Box next = this;
    }

    /** Has no object where a Box has its next. */
    static class Numbers {
        int first = 0x7fff_fff1;
        int second = 0x7fff_fff1;
    }

    static int seen;

    record Early(int value) {
        Early(int value) {
            int before = peek(this);
            if (value % 2 == 0) {
                this.value = value;
            } else {
                this.value = -value;
            }
            seen = before * 100_000 + peek(this);
        }

        static int peek(Early early) {
            return early.value;
        }
    }

    /** Each way into the merge has its own test of what turns out to be one object. */
    static int nullOnBothWays(Box first, boolean never) {
        Box second = first;
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            if (never) {
                second = new Box();
            }
            Box chosen;
            if (i % 2 == 0) {
                if (first == null) {
                    continue;
                }
                chosen = first;
            } else {
                if (second == null) {
                    continue;
                }
                chosen = second;
            }
            sum += chosen.value;
        }
        return sum;
    }

    interface Sized {
        int size();
    }

    static final class Last extends Box implements Sized {
        @Override
        public int size() {
            return 2;
        }
    }

    /** That a class is final does not show, before the loop, that there is an object of it. */
    static int finalOrNull(Last last, boolean never) {
        Last same = last;
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            if (same == null) {
                return sum;
            }
            Sized sized = same;
            sum += sized.size() + same.value;
            if (never) {
                same = new Last();
            }
        }
        return sum;
    }

    /** The element is first read from an array of anything. */
    static int castArray(Object[] array) {
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += array[0] == null ? 0 : 1;
            if (array instanceof Box[] boxes) {
                sum += boxes[0].next.value;
            }
        }
        return sum;
    }

    /** Here the element is first read from an array of boxes, but may be read before the loop. */
    static int castArrayFirst(Object[] array) {
        int sum = array.length;
        for (int i = 0; i < 40; i++) {
            if (array instanceof Box[] boxes) {
                sum += boxes[0].next.value;
            }
        }
        return sum;
    }

    /** Where an array has its length, an Integer may have a negative number. */
    static int lengthIfArray(Object object, int index) {
        int sum = object.getClass() == Integer.class ? 1 : 2;
        for (int i = 0; i < 40; i++) {
            if (object instanceof int[] array) {
                sum += array[index];
            }
            if (index < 0) {
                sum += 1000;
            }
        }
        return sum;
    }

    public static void main(String[] arguments) {
        Box[] boxes = {new Box()};
        Numbers[] numbers = {new Numbers()};
        Hot.run("cast array", round -> castArray(round % 3 == 0 ? numbers : boxes));
        Hot.run("cast array first", round -> castArrayFirst(round % 3 == 0 ? numbers : boxes));
        Hot.run("length if array", round -> round % 3 == 0 ? lengthIfArray(-1, Hot.late(round) ? -2 : 0) : lengthIfArray(new int[1], 0));
        Hot.run("null on both ways", round -> nullOnBothWays(round % 3 == 0 ? null : boxes[0], false));
        Hot.run("final or null", round -> finalOrNull(round % 3 == 0 ? null : new Last(), false));
        Hot.run("read before it is stored", round -> new Early(round).value + seen);
    }
}
