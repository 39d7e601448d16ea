// since: 25
import kit.VirtualThreads;

/** Each thread sees its own bindings, although the cache of them belongs to its carrier. */
public class ScopedValues {
    static final ScopedValue<Integer> VALUE = ScopedValue.newInstance();
    static final ScopedValue.Carrier REBIND = ScopedValue.where(VALUE, 8);
    static final Runnable READ = VALUE::get;

    static void check(int expected) {
        for (int i = 0; i < 200; i++) {
            if (VALUE.get() != expected) {
                throw new AssertionError(VALUE.get() + " for " + expected);
            }
            Thread.yield();
        }
    }

    static void overflow() {
        ScopedValue.where(VALUE, VALUE.get() + 1).run(ScopedValues::overflow);
    }

    /** Binds at every depth on the way back from an overflow, so that each step of it overflows once. */
    static int wrongAtTheLimit() {
        int wrong = 0;
        try {
            wrong = wrongAtTheLimit();
        } catch (StackOverflowError e) {
        }
        try {
            REBIND.run(READ);
        } catch (StackOverflowError e) {
        }
        return VALUE.get() == 7 ? wrong : wrong + 1;
    }

    public static void main(String[] args) throws Exception {
        VirtualThreads.runAll(10, id -> {
            ScopedValue.where(VALUE, id).run(() -> {
                check(id);
                ScopedValue.where(VALUE, -id).run(() -> check(-id));
                check(id);
            });
            System.out.println(VALUE.isBound());
        });
        VirtualThreads.runAll(1, id -> ScopedValue.where(VALUE, 7).run(() -> {
            try {
                overflow();
            } catch (StackOverflowError e) {
                System.out.println("after an overflow: " + VALUE.get());
            }
            System.out.println("wrong at the limit: " + wrongAtTheLimit());
        }));
    }
}
