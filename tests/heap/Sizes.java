/** Prints the heap's present and largest sizes in MiB, and collects. */
public class Sizes {
    public static void main(String[] arguments) {
        System.out.print(Runtime.getRuntime().totalMemory() >> 20);
        System.out.print(" of ");
        System.out.println(Runtime.getRuntime().maxMemory() >> 20);
        System.gc();
    }
}
