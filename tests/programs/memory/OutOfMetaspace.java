// options: -XX:MaxMetaspaceSize=12m
// hotspot: -Xint
// collect-every: 20000
import java.lang.management.*;
import java.util.*;
import support.Classes;

/** The limit counts only classes that are alive. */
public class OutOfMetaspace {
    public static void main(String[] arguments) {
        byte[] file = Classes.file("Guest", 2000);
        List<Class<?>> kept = new ArrayList<>();
        int fitted = 0;
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.getNonHeapMemoryUsage();
        try {
            for (;;) {
                kept.add(Classes.inOwnLoader(file));
            }
        } catch (OutOfMemoryError error) {
            fitted = kept.size();
            memory.getNonHeapMemoryUsage(); // refuses figures that contradict each other
            kept.clear();
            System.out.println(error.getMessage());
        }
        for (int i = 0; i < 3 * fitted; i++) {
            Classes.inOwnLoader(file);
        }
        System.out.println(fitted > 10);
    }
}
