package support;

import java.util.Arrays;

/** Prints what an action gives or throws, one line each. */
public final class Show {
    public interface Action {
        Object run() throws Throwable;
    }

    public interface Effect {
        void run() throws Throwable;
    }

    public static void value(String label, Action action) {
        String outcome;
        try {
            String list = Arrays.deepToString(new Object[] {action.run()});
            outcome = list.substring(1, list.length() - 1);
        } catch (Throwable thrown) {
            outcome = thrown.getCause() == null ? thrown.toString()
                    : thrown.toString().concat(" <- ").concat(thrown.getCause().toString());
        }
        print(label, outcome);
    }

    public static void effect(String label, Effect effect) {
        value(label, () -> {
            effect.run();
            return "done";
        });
    }

    /** For members, whose order is unspecified. */
    public static void sorted(String label, Object[] items) {
        value(label, () -> Arrays.stream(items).map(String::valueOf).sorted().toArray());
    }

    /** Addresses, identity hashes and the numbers of generated classes differ between runs. */
    private static void print(String label, String outcome) {
        String stable = outcome.replaceAll("0x\\p{XDigit}+", "0x").replaceAll("@\\p{XDigit}{4,}\\b", "@")
                .replaceAll("(Lambda\\$|Proxy|proxy|Accessor)\\d+", "$1");
        System.out.println(String.join(": ", label, stable));
    }
}
