// hotspot: -Xint
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** ThreadMXBean: deadlocks, locks, stacks, times and allocation. */
public class ThreadBeans {
    static final com.sun.management.ThreadMXBean BEAN =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final CountDownLatch holding = new CountDownLatch(4);
    static Object sink;

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet() {
        holding.countDown();
        while (holding.getCount() > 0) {
            Thread.yield();
        }
    }

    static void enter(Object first, Object second) {
        synchronized (first) {
            meet();
            synchronized (second) {
                throw new AssertionError();
            }
        }
    }

    static void lock(Lock first, Lock second) {
        first.lock();
        meet();
        second.lock();
    }

    static List<String> describe(long[] ids) {
        List<String> lines = new ArrayList<>();
        for (ThreadInfo info : BEAN.getThreadInfo(ids, true, true)) {
            List<Object> line = new ArrayList<>(List.of(info.getThreadName(), info.getThreadState(),
                    info.getLockInfo().getClassName(), info.getLockOwnerName(),
                    info.getStackTrace()[0].getMethodName(), info.getLockedSynchronizers().length));
            for (MonitorInfo monitor : info.getLockedMonitors()) {
                line.add(monitor.getClassName() + " at " + monitor.getLockedStackDepth());
            }
            lines.add(line.toString());
        }
        Collections.sort(lines);
        return lines;
    }

    public static void main(String[] arguments) {
        System.out.println(BEAN.findDeadlockedThreads());
        long started = BEAN.getTotalStartedThreadCount();
        int daemons = BEAN.getDaemonThreadCount();
        Object text = "text", list = new ArrayList<>();
        Lock one = new ReentrantLock(), two = new ReentrantLock();
        Thread first = start("a", () -> enter(text, list));
        start("b", () -> enter(list, text));
        start("c", () -> lock(one, two));
        start("d", () -> lock(two, one));
        long[] stuck;
        while ((stuck = BEAN.findDeadlockedThreads()) == null || stuck.length < 4
                || describe(stuck).toString().contains("RUNNABLE")) {
            Thread.yield();
        }
        describe(stuck).forEach(System.out::println);
        System.out.println(BEAN.findMonitorDeadlockedThreads().length);
        System.out.println(List.of(BEAN.getTotalStartedThreadCount() - started,
                BEAN.getDaemonThreadCount() - daemons,
                BEAN.getPeakThreadCount() >= BEAN.getThreadCount(),
                BEAN.dumpAllThreads(false, false).length == BEAN.getThreadCount(),
                BEAN.getThreadInfo(first.getId()).getStackTrace().length,
                BEAN.getThreadInfo(first.getId(), 1).getStackTrace().length,
                BEAN.getThreadInfo(first.getId()).getBlockedCount() > 0));
        System.out.println(BEAN.getThreadInfo(1L << 40) + " " + BEAN.getThreadCpuTime(1L << 40));
        System.out.println(BEAN.getCurrentThreadCpuTime() > 0 && BEAN.getCurrentThreadUserTime() >= 0
                && BEAN.getThreadCpuTime(first.getId()) > 0);

        long before = BEAN.getCurrentThreadAllocatedBytes();
        sink = new byte[100_000];
        sink = new byte[1000];
        System.out.println((BEAN.getCurrentThreadAllocatedBytes() - before) / 1000);
    }
}
