// sizes: 60000 60
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;

/** Memory outside the heap, by index and through a struct's VarHandles. */
public class Segments {
    static final int COUNT = 4096;
    static final StructLayout POINT = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_INT.withName("y"));
    static final VarHandle X = POINT.arrayElementVarHandle(MemoryLayout.PathElement.groupElement("x"));
    static final VarHandle Y = POINT.arrayElementVarHandle(MemoryLayout.PathElement.groupElement("y"));

    static void fill(MemorySegment numbers, MemorySegment points, int round) {
        for (int i = 0; i < COUNT; i++) {
            numbers.setAtIndex(JAVA_INT, i, points.getAtIndex(JAVA_INT, i) + round);
        }
    }

    static void move(MemorySegment points, MemorySegment numbers) {
        for (long i = 0; i < COUNT; i++) {
            int x = (int) X.get(points, 0L, i);
            X.set(points, 0L, i, (int) Y.get(points, 0L, i) ^ numbers.getAtIndex(JAVA_INT, i));
            Y.set(points, 0L, i, x + 1);
        }
    }

    static long sum(MemorySegment numbers) {
        long sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += numbers.getAtIndex(JAVA_INT, i);
        }
        return sum;
    }

    public static void main(String[] arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment numbers = arena.allocate(JAVA_INT, COUNT);
            MemorySegment points = arena.allocate(POINT, COUNT);
            long total = 0;
            for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
                fill(numbers, points, round);
                move(points, numbers);
                total += sum(numbers);
            }
            System.out.println(total);
        }
    }
}
