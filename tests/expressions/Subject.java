import java.math.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** What cases.txt looks at. It is evaluated in the caller of stop(). */
public class Subject {
    enum Color { RED, GREEN { }, BLUE }
    record Point(int x, int y) { }
    interface Maybe<T> { }
    record Some<T>(T value) implements Maybe<T> { }
    record Line(Point from, Object to) { }
    record Doubled(long n) { public long n() { return 2 * n; } }
    interface Named { String PREFIX = "n:"; default String label() { return PREFIX + "default"; } }
    static class Base implements Named { int hidden = 1; private int secret = 7; String who() { return "base"; } }
    static class Derived extends Base { int hidden = 2; long extra = 5; String who() { return "derived"; } }
    static class Node { String name; Node next; Node(String name) { this.name = name; } }
    static class Endless { int id = 3; public String toString() { for (;;) { } } public int hashCode() { return 1; } }
    static class Unloaded { static int answer = 42; }
    static class Oops extends RuntimeException { int code = 9; Oops() { super("bad\nthing"); } }
    class Inner { int twice() { return 2 * size; } }

    static final int LIMIT = 10;
    static int counter;
    int size = 21;

    static void stop() { }
    static void nothing() { }
    static int boom() { throw new IllegalStateException("boom"); }
    static String pick(int x) { return "int"; }
    static String pick(long x) { return "long"; }
    static String pick(double x) { return "double"; }
    static String pick(Object x) { return "Object"; }
    static String pick(String x) { return "String"; }
    static String pick(int first, int... rest) { return "varargs " + rest.length; }
    static String either(Integer a, Object b) { return "first"; }
    static String either(Object a, Integer b) { return "second"; }

    class Worker extends Derived {
        String who() { return "worker"; }

        void work(int argument) {
            String captured = "kept";
            new Base() {
                String who() {
                    int i = 7; long big = 1L << 40; double half = 0.5; float tenth = 0.1f;
                    char letter = 'x'; byte small = -2; short medium = 300; boolean yes = true;
                    String text = "héllo", nothing = null, odd = "a\0\u001b[1m\ud800\ud83d\ude00\"";
                    String longText = "ab".repeat(150);
                    Object boxed = 1000, string = text;
                    Integer integer = 5;
                    Color color = Color.GREEN;
                    Point point = new Point(1, 2);
                    Base base = new Derived();
                    Node ring = new Node("a"); ring.next = new Node("b"); ring.next.next = ring;
                    int[] numbers = {1, 2, 3}, zeros = new int[50], none = {};
                    int[][] grid = {{1, 2}, {3}};
                    char[] letters = {'h', 'i'};
                    byte[] bytes = {104, 105, -1};
                    Object[] mixed = {1, "two", null, point};
                    String[] words = {"one"};
                    List<Point> points = new ArrayList<>(List.of(point, new Point(3, 4)));
                    List<Object> self = new ArrayList<>(); self.add(self);
                    List<Integer> many = new ArrayList<>(), linked = new LinkedList<>(List.of(4, 5, 6));
                    Map<String, Integer> hash = new HashMap<>(), ordered = new LinkedHashMap<>(), tree = new TreeMap<>();
                    Map<String, Integer> concurrent = new ConcurrentHashMap<>(), table = new Hashtable<>(Map.of("k", 1));
                    Map<Integer, String> large = new HashMap<>(), largeTree = new TreeMap<>();
                    for (int n = 0; n < 5000; n++) { many.add(n); large.put(n * 77777, "v" + n); largeTree.put(n, "v" + n); }
                    for (String key : List.of("b", "a")) {
                        for (var map : List.of(hash, ordered, tree, concurrent)) { map.put(key, (int) key.charAt(0)); }
                    }
                    Map<String, Integer> colliding = new ConcurrentHashMap<>(128);
                    for (int n = 0; n < 16; n++) {
                        colliding.put(Integer.toBinaryString(16 + n).replace("0", "Aa").replace("1", "BB"), n);
                    }
                    Map<String, Integer> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER); anyCase.put("Key", 1);
                    Map<Point, String> byPoint = new HashMap<>(Map.of(point, "here"));
                    Map<Object, Object> endless = new HashMap<>(Map.of(new Endless(), new Endless()));
                    Map<Color, String> byColor = new EnumMap<>(Map.of(Color.BLUE, "sky"));
                    Map<Object, Integer> identity = new IdentityHashMap<>(); identity.put(null, 0);
                    Deque<Integer> deque = new ArrayDeque<>(List.of(2, 3)); deque.addFirst(1);
                    Object[] others = {
                        List.of(), List.of(1), List.of(1, 2), List.of(1, 2, 3), Set.of(1), Map.of("k", 1),
                        Arrays.asList(1, null), Collections.unmodifiableList(linked), Collections.emptyMap(),
                        Collections.singletonMap(1, 2), new TreeSet<>(List.of(2, 1)), new HashSet<>(List.of(1)),
                        EnumSet.of(Color.RED, Color.BLUE), new CopyOnWriteArrayList<>(List.of(1)), hash.values(),
                        new LinkedBlockingQueue<>(List.of(1, 2)), new PriorityQueue<>(List.of(2, 1)),
                    };
                    StringBuilder builder = new StringBuilder("bü\u20ac");
                    BigInteger huge = new BigInteger("-123456789012345678901234567890");
                    BigDecimal price = new BigDecimal("-0.050");
                    Optional<AtomicInteger> optional = Optional.of(new AtomicInteger(4));
                    Throwable oops = new Oops();
                    IntUnaryOperator add = n -> n + argument;
                    stop();
                    return captured;
                }
            }.who();
        }
    }

    public static void main(String[] arguments) {
        new Subject().new Inner();
        new Subject().new Worker().work(4);
    }
}
