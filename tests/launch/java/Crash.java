import java.lang.reflect.Field;

/** Crash HOW: dies in the VM, or in the library Faults. */
public class Crash {
    static void scribble(Object unsafe) throws Exception {
        unsafe.getClass().getMethod("putLong", long.class, long.class).invoke(unsafe, 8L, 1L);
    }

    static native int exhaust();

    static native void inAttachedThread();

    static native void inForeignThread();

    public static void main(String[] arguments) throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        System.loadLibrary("Faults");
        switch (arguments[0]) {
            case "scribble" -> scribble(field.get(null));
            case "exhaust" -> exhaust();
            case "started" -> new Thread(() -> exhaust()).start();
            case "attached" -> inAttachedThread();
            case "foreign" -> inForeignThread();
            case "outlived" -> {
                Thread daemon = new Thread(Crash::inForeignThread);
                daemon.setDaemon(true);
                daemon.start();
                new java.io.FileInputStream("crashed").read();
            }
            default -> System.out.println(new long[100_000_000].length);
        }
    }
}
