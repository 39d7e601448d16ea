// options: -Xms8m -Xmx256m
// collect-every: 0
import java.util.*;

/** The heap grows from -Xms as it must, and stays within -Xmx. */
public class Growth {
    public static void main(String[] arguments) {
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.totalMemory() <= 8 << 20);
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            kept.add(new byte[1 << 20]);
            kept.get(i)[i] = (byte) i;
        }
        long used = runtime.totalMemory() - runtime.freeMemory();
        System.out.println(used >= 100 << 20 && used < 120 << 20);
        System.out.println(runtime.totalMemory() <= runtime.maxMemory());
        System.out.println(runtime.maxMemory() > 240 << 20 && runtime.maxMemory() <= 256 << 20);
        System.out.println(kept.get(99)[99]);
        kept = null;
        System.gc();
        System.out.println(runtime.totalMemory() - runtime.freeMemory() < 10 << 20);
    }
}
