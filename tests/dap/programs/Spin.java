/** Runs until the debugger says otherwise. */
public class Spin {
    static volatile boolean done;

    static void turn() {
        Thread.yield(); // turn
    }

    static int spin() {
        System.out.println("spinning");
        while (!done) {
            turn();
        }
        return 1;
    }

    public static void main(String[] args) {
        spin(); // call
        System.out.println("done"); // after
    }
}
