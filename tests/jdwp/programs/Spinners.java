/** Loops that wait for a debugger's write, on values that compiled code loads only once. */
public class Spinners {
    static long turns;
    static double sine;
    static boolean flag;
    static boolean called;
    static final boolean[] ELEMENTS = new boolean[1];
    static final Spinners INSTANCE = new Spinners();
    boolean field;

    static void call() {
        called = true;
    }

    static void spin() {
        while (!flag) {
            sine = StrictMath.sin(turns++);
        }
        System.out.println("static");
        while (!INSTANCE.field) {
            turns++;
        }
        System.out.println("field");
        while (!ELEMENTS[0]) {
            turns++;
        }
        System.out.println("element");
        while (!called) {
            turns++;
        }
        System.out.println("call");
    }

    public static void main(String[] arguments) throws Exception {
        new Thread(Spinners::spin).start();
        System.out.println("started");
        System.in.read();
    }
}
