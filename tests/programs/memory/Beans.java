// collect-every: 5000
import com.sun.management.*;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The memory and runtime beans, directly and through the platform MBean server. */
public class Beans {
    static Object held;

    static MemoryPoolMXBean describePools() {
        Map<String, MemoryPoolMXBean> pools = new TreeMap<>();
        ManagementFactory.getMemoryPoolMXBeans().forEach(pool -> pools.put(pool.getName(), pool));
        for (String name : List.of("Eden Space", "Survivor Space", "Tenured Gen", "Metaspace")) {
            MemoryPoolMXBean pool = pools.get(name);
            long used = pool.getUsage().getUsed();
            System.out.println(List.of(name, pool.getType(), pool.isUsageThresholdSupported(),
                    pool.isCollectionUsageThresholdSupported(), pool.getCollectionUsage() != null,
                    used <= pool.getPeakUsage().getUsed(), pool.getPeakUsage().getCommitted() > 0,
                    pool.getCollectionUsage() != null && pool.getCollectionUsage().getMax() > 0,
                    new TreeSet<>(List.of(pool.getMemoryManagerNames()))));
        }
        return pools.get("Tenured Gen");
    }

    static BlockingQueue<Notification> listen(Object bean) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((event, unused) -> queue.add(event),
                null, null);
        return queue;
    }

    static void notifications(MemoryPoolMXBean old) throws Exception {
        var full = ManagementFactory.getGarbageCollectorMXBeans().get(1);
        BlockingQueue<Notification> collections = listen(full);
        long before = full.getCollectionCount();
        long start = System.currentTimeMillis();
        System.gc();
        Notification event;
        GarbageCollectionNotificationInfo info;
        do {
            event = collections.take();
            info = GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData());
        } while (!info.getGcCause().equals("System.gc()"));
        System.out.println(List.of(info.getGcName(), info.getGcAction(),
                info.getGcInfo().getId() > before, event.getTimeStamp() >= start,
                info.getGcInfo().getMemoryUsageAfterGc().containsKey("Eden Space")));

        BlockingQueue<Notification> alarms = listen(ManagementFactory.getMemoryMXBean());
        old.setCollectionUsageThreshold(1);
        System.gc();
        System.out.println(alarms.take().getType());
    }

    static void readEveryAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            types.add(name.getKeyProperty("type"));
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException error) {
                    assert error.getCause() instanceof UnsupportedOperationException : error;
                }
            }
        }
        types.remove("Compilation");
        System.out.println(types);
    }

    public static void main(String[] arguments) throws Exception {
        notifications(describePools());
        readEveryAttribute();
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        long sinceStart = System.currentTimeMillis() - runtime.getStartTime();
        System.out.println(List.of(runtime.getPid() == ProcessHandle.current().pid(),
                runtime.getInputArguments().contains("-ea"), sinceStart >= 0,
                runtime.getUptime() > 0,
                ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400));
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(diagnostics.getVMOption("UseCompressedOops").getValue() + " "
                + diagnostics.getVMOption("ObjectAlignmentInBytes").getValue());
        try {
            diagnostics.getVMOption("NoSuchOption");
        } catch (IllegalArgumentException error) {
            System.out.println(error.getMessage());
        }
        support.Show.effect("dump without a name", () -> diagnostics.dumpHeap(null, true));
    }
}
