package support;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Collections on demand, on any VM with the serial collector's beans. */
public final class Collect {
    public static volatile Object sink;
    private static GarbageCollectorMXBean young;

    public static long minorCount() {
        if (young == null) {
            for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
                young = bean.getName().equals("Copy") ? bean : young;
            }
        }
        return young.getCollectionCount();
    }

    public static void minor() {
        for (long before = minorCount(); minorCount() == before; ) {
            sink = new byte[4096];
        }
    }
}
