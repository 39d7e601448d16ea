// until: 17 (later HotSpots wait for ever)
// options: -Xms12m -Xmx256m
import java.util.Arrays;

/** JNI forbids other calls in a critical region. Libraries make them, and the array must stay put. */
public class Pinning {
    static native void fill(int[] array, int garbageKibibytes);

    static void collect() {
        System.gc();
    }

    public static void main(String[] arguments) {
        System.loadLibrary("Pinning");
        for (int garbage : new int[] {0, 30_000, 30_000}) {
            int[] array = new int[3];
            fill(array, garbage);
            System.out.println(Arrays.toString(array));
        }
    }
}
