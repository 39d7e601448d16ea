// options: -Xmx16m -XX:+ExitOnOutOfMemoryError
// status: 3
public class ExitWhenFull {
    public static void main(String[] arguments) {
        try {
            System.out.println(new long[10_000_000].length);
        } catch (OutOfMemoryError error) {
            System.out.println("caught");
        }
    }
}
