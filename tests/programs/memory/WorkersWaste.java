// options: -Xms144m -Xmx144m -Xmn48m
// vitro: -XX:ParallelGCThreads=4 -XX:MaxTenuringThreshold=0
// collect-every: 0
// modes: default
import java.util.Arrays;

/** With old nearly full, a minor collection has room for many objects that each bring long work back to life. */
public class WorkersWaste {
    static final class Finalized {
        final Object[] items = new Object[34_000];

        Finalized() {
            Arrays.fill(items, new Object());
            for (int i = 0; i < items.length; i += 200) {
                items[i] = new Object();
            }
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            items[0] = null;
        }
    }

    static Object garbage;

    public static void main(String[] arguments) {
        byte[][] ballast = new byte[96][];
        Arrays.setAll(ballast, index -> new byte[1_000_000]);
        System.gc();
        for (int i = 0; i < 4000; i++) { // so that little promotion is expected, and the next collection is minor
            garbage = new byte[50_000];
        }
        System.gc();
        long items = 0;
        for (int i = 0; i < 320; i++) {
            items += new Finalized().items.length;
        }
        System.out.println(items + " " + ballast.length);
    }
}
