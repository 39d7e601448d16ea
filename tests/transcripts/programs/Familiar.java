import java.io.IOException;
import java.math.BigDecimal;
import java.nio.*;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** Values that are shown as people know them, and some whose content cannot be told. */
public class Familiar {
    interface Priced {}

    record Money(BigDecimal amount, Currency currency) {}

    record Invoice(int number, Money total, Invoice previous, LocalDate due) implements Priced {}

    static class Refused extends RuntimeException {
        int code = 7;

        Refused(Throwable cause) {
            super("refused", cause);
        }
    }

    /** Its elements are not in the fields that it inherits. */
    static class Virtual extends ArrayList<Integer> {
        @Override public int size() { return 1; }
        @Override public Integer get(int index) { return 42; }
    }

    int base = 3;

    IntSupplier adder(long wide, String word) {
        return () -> base + (int) wide + word.length();
    }

    static void stop() {}

    public static void main(String[] arguments) throws Exception {
        Object[] optionals = {Optional.of("x"), Optional.empty(), OptionalInt.of(0), OptionalDouble.empty()};
        Object[] atomics = {new AtomicReference<>("a"), new AtomicStampedReference<>("s", 2), new AtomicLongArray(2)};
        BitSet bits = new BitSet();
        bits.set(1, 3);
        bits.set(60, 128);
        bits.set(1000);
        ByteBuffer bytes = ByteBuffer.wrap("abcdefg".getBytes()).position(1).slice().position(1).limit(4);
        Object[] buffers = {CharBuffer.wrap("hello".toCharArray(), 1, 3), ByteBuffer.allocateDirect(8), bytes.asIntBuffer()};
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        cancelled.cancel(false);
        Object[] futures = {new CompletableFuture<>(), CompletableFuture.completedFuture(null), cancelled,
                CompletableFuture.failedFuture(new IOException("lost"))};
        FutureTask<?>[] tasks = {new FutureTask<>(() -> 1), new FutureTask<>(() -> 2), new FutureTask<>(() -> 1 / bits.nextClearBit(0))};
        tasks[1].run();
        tasks[2].run();
        ForkJoinTask<?>[] forked = {ForkJoinTask.adapt(() -> 1), ForkJoinTask.adapt(() -> 2), ForkJoinTask.adapt(() -> 3)};
        forked[0].invoke();
        forked[1].cancel(false);
        forked[2].completeExceptionally(new Error("split"));
        IntSupplier lambda = new Familiar().adder(5, "word");
        Object[] references = {(Function<String, Integer>) String::length, (Supplier<?>) "abc"::isEmpty, (Supplier<?>) ArrayList::new};
        Throwable deepest = new IOException("disk");
        Throwable error = new Refused(new ExecutionException("a", new Error("b", new IllegalStateException("c", deepest))));
        error.addSuppressed(new Exception("close"));
        Throwable circle = new Error("one");
        circle.initCause(new Error("two", circle));
        Map<String, List<Integer>> map = new TreeMap<>(Map.of("a", List.of(1, 2), "b", List.of()));
        Object entry = map.entrySet().iterator().next();
        int[] runs = new int[14];
        runs[13] = 1;
        List<Integer> huge = new ArrayList<>(Collections.nCopies(2_000_000, 7));
        huge.set(1_999_999, 8);
        Money money = new Money(new BigDecimal("12.50"), Currency.getInstance("EUR"));
        Invoice invoice = new Invoice(2, money, null, LocalDate.of(2024, 2, 29));
        List<Integer> changed = new ArrayList<>(List.of(1, 2, 3));
        List<Integer> stale = changed.subList(0, 2);
        changed.remove(0);
        TreeMap<String, Integer> folded = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        folded.putAll(Map.of("a", 1, "B", 2));
        Map<String, Integer> head = folded.headMap("b");
        Date edited = new Date(0);
        edited.setYear(100);
        Object[] unknown = {stale, head, edited, new Virtual()};
        stop();
    }
}
