package world;

import java.util.Arrays;
import world.Things.*;

/** A digest of all that generated methods return, throw and leave in objects. */
public final class Outcome {
    /** Ends a call that has caught enough. */
    public static final class Enough extends Error {
        Enough() {
            super(null, null, false, false);
        }
    }

    private static final int MOST_CATCHES = 4, DESCRIBED = 8;

    public static long digest;
    /** These show the exact offset. HotSpot's analysis gives up on some methods, so it cannot judge them. */
    public static long nullMessages;
    private static int catches;
    private static int exceptions;

    public static void startCase() {
        digest = nullMessages = exceptions = 0;
    }

    public static void startCall() {
        catches = 0;
    }

    public static void take(long value) {
        digest = digest * 1_000_003 + value;
    }

    /** Messages and traces are dear, so only some count. A lambda's class has a name of each VM's own. */
    public static void takeThrown(Throwable thrown) {
        take(summary(thrown));
        if (exceptions++ % DESCRIBED == 0) {
            String message = String.valueOf(thrown.getMessage());
            if (thrown instanceof NullPointerException) {
                nullMessages = nullMessages * 31 + message.hashCode();
            } else {
                take(message.contains("Lambda") ? 0 : message.hashCode());
            }
            for (StackTraceElement element : thrown.getStackTrace()) {
                take(element.getClassName().startsWith("Case") ? element.getLineNumber() : 0);
            }
        }
    }

    public static void caught(Throwable thrown) {
        takeThrown(thrown);
        if (++catches > MOST_CATCHES) {
            throw new Enough();
        }
    }

    public static int summary(Object object) {
        if (object instanceof Base base) {
            return base.value;
        }
        if (object instanceof String || object instanceof Number) {
            return object.hashCode();
        }
        return object == null ? 0 : object.getClass().isHidden() ? 1 : object.getClass().getName().hashCode();
    }

    static void takeContents(Object object) {
        take(summary(object));
        if (object instanceof Base base) {
            take(base.wide + Things.bits(base.real) + Things.bits(base.single));
            take(base.tiny + 3 * base.letter + 5 * base.small + 7 * base.shared + (base.flag ? 11 : 0));
            take(summary(base.next) + 3L * summary(base.any));
        } else if (object instanceof Object[] objects) {
            for (Object element : objects) {
                take(summary(element));
            }
        } else if (object != null && object.getClass().isArray()) {
            take(Arrays.deepHashCode(new Object[] {object}));
        }
    }
}
