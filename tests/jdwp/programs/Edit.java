import java.lang.reflect.InvocationTargetException;

/** What the programs in the folder `edits` share. */
public class Edit {
    /** Enough for a call to be compiled. */
    private static final int REPEATS = 600;

    public interface Call {
        Object make() throws Throwable;
    }

    private static String swapped(String refusal) {
        return refusal;
    }

    public static void next() {
        String refusal = swapped(null);
        if (refusal != null) {
            System.out.println("refused: " + refusal);
        }
    }

    private static String outcome(Call call) {
        try {
            return String.valueOf(call.make());
        } catch (InvocationTargetException wrapper) {
            return wrapper.getCause().getClass().getSimpleName();
        } catch (Throwable thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    /** Prints what each call gives or throws, which must not change as it gets hot. */
    public static void show(Call... calls) {
        StringBuilder line = new StringBuilder();
        for (Call call : calls) {
            String first = outcome(call);
            for (int i = 0; i < REPEATS; i++) {
                if (!outcome(call).equals(first)) {
                    throw new AssertionError(first + " became " + outcome(call));
                }
            }
            line.append(line.isEmpty() ? "" : " ").append(first);
        }
        System.out.println(line);
    }
}
