import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs out of heap in each way that compiled code allocates, and prints where and when. */
public class Exhaustion {
    record Pair(Object first, int second) { }

    static Object[] kept;
    static int count;

    static void fill(String name, IntFunction<Object> maker) {
        kept = new Object[1 << 19];
        try {
            for (count = 0; ; count++) {
                kept[count] = maker.apply(count);
            }
        } catch (OutOfMemoryError error) {
            kept = null;
            System.out.println(name + " " + count + " " + Arrays.toString(error.getStackTrace()));
        }
    }

    /** The compiler may make the pair late, or only where it escapes. */
    static Object escapingAtTimes(int i) {
        Pair pair = new Pair(new int[2], i);
        return i % 3 == 0 ? pair : pair.first();
    }

    /** Most allocations here are ones that only the interpreter makes. */
    static Object summing(int i) {
        int sum = 0;
        for (int step = 0; step < 5; step++) {
            sum += new Pair(null, i + step).second();
        }
        return sum + 1000;
    }

    static Object growing(int i) {
        List<Object> list = new ArrayList<>();
        while (list.size() < 40 + i % 50) {
            list.add(list);
        }
        return list;
    }

    static Object mapping(int i) {
        Map<Integer, Long> map = new HashMap<>();
        map.put(i, (long) i);
        return map;
    }

    static Object catching(int i) {
        try {
            return kept[-1 - i];
        } catch (ArrayIndexOutOfBoundsException exception) {
            return exception;
        }
    }

    public static void main(String[] arguments) {
        int[] numbers = new int[20];
        Object[] objects = new String[20];
        BigInteger large = BigInteger.TEN.pow(200);
        fill("instances", i -> new Pair(null, i));
        fill("escapes", Exhaustion::escapingAtTimes);
        fill("temporaries", Exhaustion::summing);
        fill("arrays", i -> new long[i % 100]);
        fill("matrices", i -> new int[3][i % 10]);
        fill("large arrays", i -> new byte[600_000]);
        fill("clones", i -> numbers.clone());
        fill("copies", i -> Arrays.copyOf(objects, 30));
        fill("ranges", i -> Arrays.copyOfRange(objects, 1, 15));
        fill("boxes", i -> (double) i);
        fill("lambdas", i -> (Supplier<Object>) () -> numbers[i]);
        fill("concatenation", i -> "a" + i + "\u20ac");
        fill("builders", i -> new StringBuilder().append(i).append("more than sixteen letters").toString());
        fill("characters", i -> new String(new char[] {'a', (char) i}).toCharArray());
        fill("lists", Exhaustion::growing);
        fill("maps", Exhaustion::mapping);
        fill("streams", i -> IntStream.range(0, 9).boxed().toList());
        fill("products", i -> large.multiply(large).shiftLeft(i % 9));
        fill("exceptions", i -> new IllegalStateException("number " + i));
        fill("implicit exceptions", Exhaustion::catching);
    }
}
