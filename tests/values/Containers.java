import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.*;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/**
 * Makes every collection of the library, and views of views of each. For each it prints a line: how
 * it was made, whether its order is defined, and what its iterator gives. Then it walks the library
 * and names the classes that it has no sample of.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public class Containers {
    record Sample(String name, Object value, boolean ordered, String lineage) {}

    enum Small { A, B, C, D, E, F }

    record Later(int number) implements Delayed {
        public long getDelay(TimeUnit unit) { return number; }
        public int compareTo(Delayed other) { return number - ((Later) other).number; }
    }

    /** A program gets these only inside a wrapper or not at all, or their elements come from its own code. */
    static final String UNSEEN = String.join("|", "Hashtable..*", "Properties.EntrySet", "TreeMap.SubMap", "SynchronousQueue.Transferer",
            "ImmutableCollections.(Stable|Lazy).*", "ReverseOrderSorted.*", "SequencedMap.1Seq.*");

    static final List<Sample> all = new ArrayList<>();
    static final Set<String> lineages = new HashSet<>();
    static Object[] samples;

    static void add(String name, Object value, boolean ordered, String parents) {
        String lineage = parents + " " + value.getClass().getName();
        if (parents.isEmpty() || lineages.add(lineage + name.replaceAll(".*\\.", ""))) {
            all.add(new Sample(name, value, ordered, lineage));
        }
    }

    static void ordered(String name, Object value) { add(name, value, true, ""); }

    static void unordered(String name, Object value) { add(name, value, false, ""); }

    static <T extends Collection> T filled(T collection) {
        collection.addAll(List.of(90, 91, 5, 3, 8, 1, 9, 7));
        collection.remove((Object) 90);
        collection.remove((Object) 91);
        collection.addAll(List.of(2, 6));
        return collection;
    }

    static <T extends Map> T filled(T map) {
        filled(new ArrayList<Integer>()).forEach(key -> map.put(key, "v" + key));
        map.put(4, "gone");
        map.remove(4);
        return map;
    }

    static <T extends Map> T withNulls(T map) {
        filled(map).put(null, "none");
        map.put(3, null);
        return map;
    }

    static <T extends Queue> T turned(T queue) {
        for (int i = 0; i < 13; i++) {
            queue.add(i);
            if (i >= 6) queue.remove();
        }
        return queue;
    }

    static <K> TreeMap<K, Integer> sorted(IntFunction<K> key) {
        TreeMap<K, Integer> map = new TreeMap<>();
        IntStream.range(-3, 4).forEach(i -> map.put(key.apply(i), i));
        return map;
    }

    static void makeStores() throws Exception {
        for (Collection c : List.of(new ArrayList(), new LinkedList(), new Vector(), new Stack(), new ArrayDeque(),
                new PriorityQueue(), new TreeSet(), new LinkedHashSet(), new HashSet(), new CopyOnWriteArrayList(),
                new CopyOnWriteArraySet(), new ConcurrentLinkedQueue(), new ConcurrentLinkedDeque(),
                new ConcurrentSkipListSet(), new LinkedBlockingQueue(), new LinkedBlockingDeque(),
                new LinkedTransferQueue(), new PriorityBlockingQueue(), ConcurrentHashMap.newKeySet(),
                Collections.newSetFromMap(new LinkedHashMap()))) {
            ordered(c.getClass().getSimpleName(), filled(c));
        }
        for (Map m : List.of(new HashMap(), new LinkedHashMap(), new WeakHashMap(), new IdentityHashMap())) {
            add(m.getClass().getSimpleName(), withNulls(m), !(m instanceof WeakHashMap), "");
        }
        for (Map m : List.of(new TreeMap(), new ConcurrentHashMap(), new ConcurrentSkipListMap(), new Properties())) {
            ordered(m.getClass().getSimpleName(), filled(m));
        }
        if (Runtime.version().feature() >= 21) {
            ordered("sequenced", filled((Set) Collections.class.getMethod("newSequencedSetFromMap", Class.forName("java.util.SequencedMap"))
                    .invoke(null, new LinkedHashMap())));
        }
        unordered("Hashtable", filled(new Hashtable()));
        ordered("turned ArrayDeque", turned(new ArrayDeque(7)));
        ordered("turned ArrayBlockingQueue", turned(new ArrayBlockingQueue(8)));
        ConcurrentLinkedDeque front = new ConcurrentLinkedDeque(List.of(1));
        front.addFirst(0);
        ordered("pushed ConcurrentLinkedDeque", front);
        ordered("SynchronousQueue", new SynchronousQueue());
        ordered("DelayQueue", new DelayQueue(List.of(new Later(2), new Later(1))));
        ordered("DelayedWorkQueue", new ScheduledThreadPoolExecutor(1).getQueue());
        ordered("empty ConcurrentSkipListMap", new ConcurrentSkipListMap());
        ordered("empty HashMap", new HashMap());
        ordered("by text", sorted(i -> "k" + i));
        ordered("by double", sorted(i -> i * 0.5));
        ordered("by date", sorted(i -> LocalDate.of(2024, 3, 1).plusDays(i * 200L)));
        ordered("by enum", sorted(i -> Small.values()[Math.abs(i)]));
        Map collisions = new ConcurrentHashMap(64);
        IntStream.range(0, 12).forEach(i -> collisions.put(i << 8, i));
        ordered("colliding ConcurrentHashMap", collisions);
        EnumMap<Small, String> byEnum = new EnumMap<>(Map.of(Small.B, "b", Small.E, "e"));
        byEnum.put(Small.C, null);
        ordered("EnumMap", byEnum);
        ordered("EnumSet", EnumSet.of(Small.A, Small.F));
        ordered("JumboEnumSet", EnumSet.of(Character.UnicodeScript.LATIN, Character.UnicodeScript.UNKNOWN));
        List.of(List.of(), List.of(1), List.of(1, 2), List.of(1, 2, 3, 4, 5), Arrays.asList(1, null, 3, 4),
                Collections.nCopies(4, 7), Collections.emptyList(), Collections.singletonList(1), Collections.emptySet(),
                Collections.singleton(1), Collections.emptyMap(), Collections.singletonMap(1, 2),
                Collections.emptyNavigableMap(), Collections.emptyNavigableSet())
                .forEach(c -> ordered("fixed " + c, c));
        List.of(Set.of(1), Set.of(1, 2), Set.of(1, 2, 3), Map.of(1, 2), Map.of(1, 2, 3, 4))
                .forEach(c -> unordered("immutable " + c.getClass().getSimpleName(), c));
    }

    static <T> void view(Sample of, Class<T> type, String name, Function<T, Object> make) {
        if (type.isInstance(of.value)) {
            add(of.name + "." + name, make.apply(type.cast(of.value)), of.ordered, of.lineage);
        }
    }

    /** Those of later JDKs. */
    static void viewIfPresent(Sample of, String type, String name) throws Exception {
        try {
            Class<?> argument = Class.forName("java.util." + type);
            if (argument.isInstance(of.value)) {
                add(of.name + "." + name, argument.getMethod(name).invoke(of.value), of.ordered, of.lineage);
            }
        } catch (ClassNotFoundException absent) {
            // This JDK has no such view.
        }
    }

    static Object nth(Collection keys, int index) { return keys.toArray()[index]; }

    static void makeViews(Sample s) throws Exception {
        view(s, Map.class, "keySet", Map::keySet);
        view(s, Map.class, "values", Map::values);
        view(s, Map.class, "entrySet", Map::entrySet);
        view(s, List.class, "subList", l -> l.subList(Math.min(1, l.size()), Math.max(l.size() - 2, Math.min(1, l.size()))));
        view(s, NavigableMap.class, "descendingMap", NavigableMap::descendingMap);
        view(s, NavigableSet.class, "descendingSet", NavigableSet::descendingSet);
        if (s.value instanceof NavigableMap m && m.size() > 3) {
            view(s, NavigableMap.class, "subMap", n -> n.subMap(nth(m.keySet(), 0), false, nth(m.keySet(), m.size() - 2), true));
            view(s, NavigableMap.class, "headMap", n -> n.headMap(nth(m.keySet(), 3)));
            view(s, NavigableMap.class, "tailMap", n -> n.tailMap(nth(m.keySet(), 1)));
        }
        if (s.value instanceof NavigableSet n && n.size() > 3) {
            view(s, NavigableSet.class, "subSet", t -> t.subSet(nth(n, 1), nth(n, 3)));
        }
        view(s, Deque.class, "asLifoQueue", Collections::asLifoQueue);
        viewIfPresent(s, "SequencedCollection", "reversed");
        viewIfPresent(s, "SequencedMap", "reversed");
    }

    /** Each of Collections' unmodifiable, synchronized and checked wrappers that takes it. */
    static void makeWrappers(Sample s) throws Exception {
        for (var method : Stream.of(Collections.class.getMethods()).sorted(Comparator.comparing(Object::toString)).toList()) {
            if (method.getName().matches("(unmodifiable|synchronized|checked).*") && method.getParameterTypes()[0].isInstance(s.value)) {
                Object[] arguments = Arrays.copyOf(new Object[] {s.value, Object.class, Object.class}, method.getParameterCount());
                add(s.name + "." + method.getName(), method.invoke(null, arguments), s.ordered, s.lineage);
            }
        }
    }

    static String text(Object value) {
        return value instanceof String ? "\"" + value + "\""
                : value instanceof Later ? "Later {number = " + ((Later) value).number + "}"
                : value instanceof LocalDate ? "LocalDate " + value
                : value instanceof Map.Entry e ? text(e.getKey()) + " -> " + text(e.getValue())
                : String.valueOf(value);
    }

    static void nameMissing() throws Exception {
        Set<Class<?>> sampled = all.stream().map(s -> s.value.getClass()).collect(Collectors.toSet());
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        for (String folder : List.of("java/util", "java/util/concurrent")) {
            for (Path file : Files.list(base.resolve(folder)).filter(f -> f.toString().endsWith(".class")).toList()) {
                Class<?> c = Class.forName(base.relativize(file).toString().replace(".class", "").replace('/', '.'), false, null);
                if ((Collection.class.isAssignableFrom(c) || Map.class.isAssignableFrom(c)) && !Modifier.isAbstract(c.getModifiers())
                        && !sampled.contains(c) && !c.getName().matches("java.util.(concurrent.)?(" + UNSEEN + ")")) {
                    System.out.println("no sample of " + c.getName());
                }
            }
        }
    }

    static void stop() {}

    public static void main(String[] arguments) throws Exception {
        makeStores();
        for (Sample s : List.copyOf(all)) {
            if (s.name.matches("ArrayList|LinkedList|TreeSet|TreeMap|LinkedHashMap")) makeWrappers(s);
        }
        for (int level = 0, done = 0; level < 3; level++) {
            List<Sample> last = List.copyOf(all.subList(done, all.size()));
            done = all.size();
            for (Sample s : last) {
                if (level == 0 || !s.name.matches(".*(unmodifiable|synchronized|checked).*")) makeViews(s);
            }
        }
        samples = all.stream().map(Sample::value).toArray();
        for (Sample s : all) {
            Collection<?> items = s.value instanceof Map m ? m.entrySet() : (Collection) s.value;
            System.out.println(s.name + "\t" + s.ordered + "\t" + items.stream().map(Containers::text).collect(Collectors.joining("\t")));
        }
        nameMissing();
        stop();
    }
}
