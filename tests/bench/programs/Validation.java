// sizes: 200 1
import java.util.*;

/** Rejects bad input by exceptions, thrown and implicit. */
public class Validation {
    static class Invalid extends Exception {
        Invalid(String message) { super(message); }
    }

    static int parse(String[] row) throws Invalid {
        try {
            int value = Integer.parseInt(row[0]) + row[1].length();
            if (value % 7 == 0) {
                throw new Invalid("reserved: " + value);
            }
            return value;
        } catch (NumberFormatException | ArrayIndexOutOfBoundsException | NullPointerException broken) {
            return -1;
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        List<String[]> rows = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) {
            rows.add(i % 11 == 0 ? new String[] {"" + i} : new String[] {i % 13 == 0 ? "x" : "" + i, i % 5 == 0 ? null : "ok"});
        }
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            for (String[] row : rows) {
                try {
                    total += parse(row);
                } catch (Invalid invalid) {
                    total += invalid.getMessage().length();
                }
            }
        }
        System.out.println(total);
    }
}
