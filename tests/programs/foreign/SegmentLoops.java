// since: 21
// options: --enable-preview
// vitro: -Xbatch
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.util.Arrays;

/** Compiled loops over segments lose their checks and run on vectors. Then their segments turn hostile. */
public class SegmentLoops {
    static void add(MemorySegment to, MemorySegment from, int count) {
        for (int i = 0; i < count; i++) {
            to.setAtIndex(JAVA_INT_UNALIGNED, i, from.getAtIndex(JAVA_INT_UNALIGNED, i) + 3);
        }
    }

    static void widen(MemorySegment to, MemorySegment from, int count) {
        for (int i = 0; i < count; i++) {
            to.setAtIndex(JAVA_INT_UNALIGNED, i, from.get(JAVA_BYTE, i) + 1);
        }
    }

    static long sum(MemorySegment segment, int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) {
            sum += segment.get(JAVA_INT, 8 + 4L * i);
        }
        return sum;
    }

    /** The store must be seen by the load of the array. */
    static int throughBoth(int[] array) {
        MemorySegment segment = MemorySegment.ofArray(array);
        for (int i = 0; i < array.length; i++) {
            segment.set(JAVA_INT, 0, array[0] + i);
        }
        return array[0];
    }

    static MemorySegment fresh() {
        MemorySegment segment = Arena.global().allocate(1024, 8);
        for (int i = 0; i < 1024; i++) {
            segment.set(JAVA_BYTE, i, (byte) (i * 37));
        }
        return segment;
    }

    static int hash(MemorySegment segment) {
        return Arrays.hashCode(segment.toArray(JAVA_BYTE));
    }

    static void refuse(String name, Runnable loop) {
        try {
            loop.run();
        } catch (RuntimeException thrown) {
            System.out.println(name + ": " + thrown.toString().replaceAll("0x\\w+|\\d{9,}", "ADDRESS"));
        }
    }

    public static void main(String[] arguments) {
        MemorySegment to = fresh();
        MemorySegment from = fresh();
        long total = 0;
        for (int round = 0; round < 300; round++) {
            add(to, from, 100);
            widen(to, from, 100);
            total += sum(to, round % 5, 100);
        }
        System.out.println(total + " " + hash(to));
        for (int distance = -36; distance <= 36; distance++) {
            MemorySegment both = fresh();
            add(both.asSlice(200 + distance), both.asSlice(200), 99);
            widen(both.asSlice(200 + distance), both.asSlice(240), 99);
            System.out.println(distance + " " + hash(both));
        }
        refuse("misaligned", () -> sum(to.asSlice(2), 0, 100));
        refuse("before the start", () -> sum(to, -3, 100));
        refuse("past the end", () -> add(to.asSlice(0, 399), from, 100));
        System.out.println(hash(to));
        for (int round = 0; round < 300; round++) {
            total += throughBoth(new int[100]);
        }
        System.out.println(total);
    }
}
