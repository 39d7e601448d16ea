// vitro: -Xbatch -XX:+VerifyGraphs
import hot.Hot;

/** What a cast shows about an object holds only past the cast. */
public class Casts {
    static class Box {
        int value = 3;
        Box next = this;
    }

    static class Left extends Box {}

    static class Right extends Box {}

    /** Has no object where a Box has its next. */
    static class Numbers {
        int first = 0x7fff_fff1;
        int second = 0x7fff_fff1;
    }

    /** One of these lies where a String has its bytes, which are never null. */
    record Pair(byte[] first, byte[] second) {}

    static boolean never;

    static int castOnBothWays(Object object) {
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            Box box;
            if (object instanceof Left left) {
                box = left;
            } else if (object instanceof Right right) {
                box = right;
            } else {
                continue;
            }
            sum += box.next.value;
        }
        return sum;
    }

    /** The class is read before the test, and its component after. */
    static int storeIfArray(Object target, Object value) {
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += target.getClass() == Numbers.class ? 1 : 2;
            if (target instanceof Object[] array) {
                array[0] = value;
            }
        }
        return sum;
    }

    /** An Integer's value lies where an array has its length, which is never negative. */
    static int lengthOrSign(Object object, boolean isArray) {
        if (isArray) {
            return ((int[]) object).length;
        }
        return (Integer) object < 0 ? -1 : 1;
    }

    static int sign(Integer number) {
        return number + lengthOrSign(number, never);
    }

    static int lengthOrNulls(Object object, boolean isText) {
        if (isText) {
            return ((String) object).length();
        }
        Pair pair = (Pair) object;
        return (pair.first == null ? 1 : 0) + (pair.second == null ? 2 : 0);
    }

    static int nulls(Pair pair) {
        return (pair.first == pair.second ? 10 : 0) + lengthOrNulls(pair, never);
    }

    public static void main(String[] arguments) {
        Object[] boxes = {new Left(), new Right(), new Numbers()};
        Object[] targets = {new Object[1], new Box[1], new Numbers()};
        Integer[] numbers = {-5, 7};
        Pair[] pairs = {new Pair(null, null), new Pair(new byte[1], new byte[2])};
        int[] array = new int[2];
        Hot.run("length or sign", round -> lengthOrSign(array, true) + sign(numbers[round % 2]));
        Hot.run("length or nulls", round -> lengthOrNulls("text", true) + nulls(pairs[round % 2]));
        Hot.run("cast on both ways", round -> castOnBothWays(boxes[round % 3]));
        Hot.run("store if array", round -> storeIfArray(targets[round % 3], boxes[0]));
    }
}
