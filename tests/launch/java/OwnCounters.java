import java.nio.ByteBuffer;

/** Prints the magic number of this VM's performance data. */
public class OwnCounters {
    public static void main(String[] arguments) throws Exception {
        Class<?> type = Class.forName("jdk.internal.perf.Perf");
        Object perf = type.getMethod("getPerf").invoke(null);
        ByteBuffer data = (ByteBuffer) (Runtime.version().feature() < 21
                ? type.getMethod("attach", int.class, String.class).invoke(perf, 0, "r")
                : type.getMethod("attach", int.class).invoke(perf, 0));
        System.out.println(Integer.toHexString(data.getInt(0)));
    }
}
