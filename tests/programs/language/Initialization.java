import static support.Show.*;
import static support.Threads.*;

import java.util.concurrent.CountDownLatch;

/** When classes are initialised, in which order, and what a failure leaves. */
public class Initialization {
    static int note(String text) {
        System.out.println("  initialising " + text);
        return 1;
    }

    interface Plain { int PLAIN = note("Plain"); }
    interface Root { int ROOT = note("Root"); default void root() {} }
    interface Branch extends Root { int BRANCH = note("Branch"); default void branch() {} }
    static class Base { static int inherited = note("Base"); }
    static class Derived extends Base implements Plain, Branch {
        static final String CONSTANT = "constant";
        static int own = note("Derived");
    }

    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }

    static class Failing { static int value = 1 / Integer.parseInt("0"); }
    static class BelowFailing extends Failing {}
    static class Erring { static { if (true) throw new AssertionError("as it is"); } }

    static class Early {
        Early() { describe(); }
        void describe() {}
    }

    static class Late extends Early {
        int field = 7;
        void describe() { System.out.println("  field is " + field); }
    }

    static final CountDownLatch entered = new CountDownLatch(1), release = new CountDownLatch(1);

    static class Slow {
        static int value;
        static {
            entered.countDown();
            try {
                release.await();
            } catch (InterruptedException error) {
                throw new AssertionError(error);
            }
            value = 42;
        }
    }

    public static void main(String[] arguments) throws Exception {
        value("constant", () -> Derived.CONSTANT);
        value("array and literal", () -> new Derived[1].length + Derived.class.getName());
        value("not asked to", () -> Class.forName("Initialization$Derived", false, Initialization.class.getClassLoader()));
        value("inherited field", () -> Derived.inherited);
        value("instance", () -> new Derived() != null);
        value("interface field", () -> Derived.PLAIN);
        value("cycle", () -> Ping.value + " " + Pong.value);
        value("failure", () -> Failing.value);
        value("again", () -> Failing.value);
        value("subclass", BelowFailing::new);
        value("error", Erring::new);
        effect("virtual call in a constructor", () -> new Late().describe());

        Thread first = start("first", () -> Integer.valueOf(Slow.value));
        entered.await();
        Thread second = start("second", () -> System.out.println("the other thread sees " + Slow.value));
        release.countDown();
        first.join();
        second.join();
    }
}
