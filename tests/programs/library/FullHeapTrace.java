// The first OutOfMemoryError says where it happened, though the heap has no room for a trace.
// options: -Xmx8m
// hotspot: -Xint
// collect-every: 0
public class FullHeapTrace {
    static Object[] chain;

    public static void main(String[] arguments) {
        try {
            for (;;) {
                chain = new Object[] {chain};
            }
        } catch (OutOfMemoryError error) {
            chain = null;
            error.printStackTrace(System.out);
        }
    }
}
