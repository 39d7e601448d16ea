/** Holds 1,234 instances of itself, collects once, and waits for the end of its input. */
public class Watched {
    static final Watched[] held = new Watched[1234];

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < held.length; i++) {
            held[i] = new Watched();
        }
        System.gc();
        System.out.println("ready");
        System.in.read();
    }
}
