package world;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import world.Things.*;

/** Arguments for a generated method: tame while it is profiled and compiled, and then ever less so. */
public final class Inputs {
    /** The usual arrays have from SHORTEST to LONGEST elements. */
    public static final int SHORTEST = 16, LONGEST = 48;

    /** The classes of the objects that are passed. */
    public static final List<Class<?>> CLASSES = List.of(Base.class, Left.class, Right.class, Leaf.class, Numbers.class,
            Pair.class, String.class, Integer.class, Long.class, IntUnaryOperator.class, int[].class, long[].class,
            byte[].class, boolean[].class, char[].class, short[].class, float[].class, double[].class, Object[].class,
            Base[].class, Left[].class, Numbers[].class, Shape[].class, int[][].class);

    private static final long[] EDGES = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, 255, -129, 65535, 65536, Integer.MAX_VALUE,
        Integer.MAX_VALUE - 3, Integer.MIN_VALUE, Integer.MIN_VALUE + 2, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] REAL_EDGES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE, Float.MAX_VALUE, 3e9, -1e19, 0.5, -2.5, 1e-42};

    private final SplittableRandom random;
    private final Map<Class<?>, Object[]> pool = new HashMap<>();
    private final List<Object> made = new ArrayList<>();

    /** In how many of 100 arguments something is new. */
    public int surprises;
    /** How often the outermost loop goes round. */
    public int rounds;

    public Inputs(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Digests what has become of the objects, and starts again with new ones. */
    public void renew() {
        made.addAll(List.of(Things.CONSTANT, Things.TABLE, Things.total));
        made.add(Things.current);
        made.add(Things.anything);
        made.forEach(Outcome::takeContents);
        clear();
    }

    public void clear() {
        made.clear();
        pool.clear();
        Base constant = Things.CONSTANT;
        constant.wide = constant.value = constant.shared = constant.small = constant.tiny = 1;
        constant.real = constant.single = constant.letter = 2;
        constant.flag = false;
        connect(constant);
        java.util.Arrays.fill(Things.TABLE, 3);
        Things.total = 0;
        Things.current = (Base) pooled(Right.class);
        Things.anything = pooled(Left.class);
    }

    public boolean surprise() {
        return random.nextInt(100) < surprises;
    }

    public boolean coin() {
        return random.nextBoolean();
    }

    public long number() {
        return surprise() ? EDGES[random.nextInt(EDGES.length)] : 1 + random.nextInt(7);
    }

    public double real() {
        return surprise() ? REAL_EDGES[random.nextInt(REAL_EDGES.length)] : random.nextInt(-99, 99) / 8.0;
    }

    /** Null and objects of any class come from the start, in so many of 100 calls. */
    public <T> T object(Class<T> declared, Class<?> usual, int nulls, int others) {
        boolean surprise = surprise();
        if (random.nextInt(100) < (surprise ? 25 : nulls)) {
            return null;
        }
        boolean isOther = surprise || random.nextInt(100) < others;
        return declared.cast(pooled(isOther ? any(declared) : usual));
    }

    private Class<?> any(Class<?> declared) {
        Class<?> chosen;
        do {
            chosen = random.nextBoolean() ? (random.nextBoolean() ? Numbers.class : Numbers[].class) : CLASSES.get(random.nextInt(CLASSES.size()));
        } while (!declared.isAssignableFrom(chosen));
        return chosen;
    }

    /** There are two of each class, so that arguments are often one object. */
    private Object pooled(Class<?> type) {
        Object[] both = pool.computeIfAbsent(type, unused -> new Object[2]);
        int index = random.nextInt(2);
        if (both[index] == null) {
            Object object = both[index] = make(type);
            made.add(object);
            if (object instanceof Base base) {
                connect(base);
            } else if (type.isArray()) {
                fill(object, type.getComponentType());
            }
        }
        return both[index];
    }

    private Object make(Class<?> type) {
        if (type.isArray()) {
            int length = surprise() ? random.nextInt(4) : random.nextInt(coin() ? SHORTEST : LONGEST - 8, LONGEST + 1);
            return Array.newInstance(type.getComponentType(), length);
        }
        return switch (type.getSimpleName()) {
            case "Base" -> new Base();
            case "Left" -> new Left();
            case "Right" -> new Right();
            case "Leaf" -> new Leaf();
            case "Numbers" -> new Numbers();
            case "Pair" -> new Pair(surprise() ? null : "text", surprise() ? null : Things.CONSTANT, (int) number());
            case "String" -> surprise() ? "\u03b1\u03b2" : coin() ? "seventeen letters" : "\u03b3 and sixteen more";
            case "Integer" -> (Object) (int) -number();
            case "Long" -> (Object) number();
            default -> coin() ? Things.adder(Things.CONSTANT) : IntUnaryOperator.identity();
        };
    }

    private void connect(Base base) {
        base.next = object(Base.class, Left.class, 0, 30);
        base.any = object(Object.class, Leaf.class, 0, 0);
        base.ints = object(int[].class, int[].class, 0, 0);
        base.children = object(Base[].class, Base[].class, 0, 0);
        if (base instanceof Left left) {
            left.left = base.next;
        }
    }

    private void fill(Object array, Class<?> component) {
        Class<?> usual = component.isPrimitive() || CLASSES.contains(component) ? component : Left.class;
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            if (array instanceof Object[] objects) {
                objects[i] = object(component, usual, 0, 0);
            } else if (array instanceof int[] ints) {
                ints[i] = (int) number();
            } else if (array instanceof long[] longs) {
                longs[i] = number() << i;
            } else if (array instanceof boolean[] booleans) {
                booleans[i] = coin();
            } else if (array instanceof char[] chars) {
                chars[i] = (char) random.nextInt();
            } else if (array instanceof float[] || array instanceof double[]) {
                Array.setFloat(array, i, (float) real());
            } else {
                Array.setByte(array, i, (byte) random.nextInt());
            }
        }
    }
}
