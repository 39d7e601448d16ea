/** Overflows its stack, so that the VM uses its own libraries, and then asks a JNI library. */
public class Namesakes {
    static native int countOwn();

    public static void main(String[] arguments) throws Exception {
        Thread overflowing = new Thread(Namesakes::descend);
        overflowing.start();
        overflowing.join();
        System.loadLibrary("Namesakes");
        System.out.println(countOwn());
    }

    static void descend() {
        descend();
    }
}
