import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Holds one of everything that HPROF can describe. With an argument, it exports itself there,
 * or runs out of memory. */
public class Exported {
    static class Base {
        long wide = Long.MIN_VALUE + 1;
        Object link;
    }

    static class Sample extends Base {
        boolean flag = true;
        byte tiny = -2;
        char letter = '\u20ac';
        short small = -300;
        int whole = -70_000;
        float single = 1.5f;
        double real = -0.1;
    }

    static class Local {}

    static double staticReal = 2.5;
    static short staticSmall = -7;
    static Sample[] samples = new Sample[50_000];
    static Object[] arrays = {
        new boolean[] {true, false}, new byte[] {-1, 2}, new char[] {'a', '\uffff'},
        new short[] {-1, 2}, new int[] {-1, 1 << 30}, new long[] {-1, 1L << 62},
        new float[] {-1, 0.25f}, new double[] {-1, 1e300}, new int[0], new long[100_000],
        new byte[1_000_001],
    };

    static void export(Local local, String[] arguments) throws Exception {
        if (Arrays.asList(arguments).contains("exhaust")) {
            try {
                arrays[0] = new long[Integer.MAX_VALUE];
            } catch (OutOfMemoryError expected) {
                return;
            }
        } else if (arguments.length > 0) {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .dumpHeap(arguments[0], !Arrays.asList(arguments).contains("all"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Arrays.setAll(samples, index -> new Sample());
        samples[7].link = new Base();
        ((long[]) arrays[9])[99_999] = 99;
        ((byte[]) arrays[10])[1_000_000] = 100;
        new Sample();
        export(new Local(), arguments);
    }
}
