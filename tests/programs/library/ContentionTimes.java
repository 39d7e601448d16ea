// ThreadMXBean times blocking and waiting, but only when asked to.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

public class ContentionTimes {
    public static void main(String[] arguments) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.getThreadInfo(Thread.currentThread().getId()).getBlockedTime());
        bean.setThreadContentionMonitoringEnabled(true);
        Object lock = new Object();
        Thread contender = new Thread(() -> {
            synchronized (lock) {}
        });
        synchronized (lock) {
            contender.start();
            ThreadInfo info;
            do {
                info = bean.getThreadInfo(contender.getId());
            } while (info.getBlockedTime() < 2);
            System.out.println(info.getThreadState());
            System.out.println(info.getWaitedTime());
        }
    }
}
