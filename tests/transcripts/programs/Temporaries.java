import java.util.List;

/** Its compiled loop allocates nothing, yet its frames hold objects while it is in a call. */
public class Temporaries {
    record Point(int x, double y) {}

    static class Tally {
        int count;
        Point last;
    }

    static int depth;

    /** Recursion is not inlined for long, so a breakpoint below it leaves the loop's code alone. */
    static void visit(int round, int left) {
        if (left > 0) {
            visit(round, left - 1);
        } else if (round == 29_990) {
            arrived();
        }
    }

    static void arrived() {}

    static int walk(List<String> words, int round) {
        Tally tally = new Tally();
        Tally same = tally;
        synchronized (tally) {
            for (String word : words) {
                tally.last = new Point(word.length(), round / 2.0);
                tally.count += tally.last.x();
                visit(round, 20);
            }
        }
        return same.count;
    }

    public static void main(String[] args) {
        List<String> words = new java.util.ArrayList<>(List.of("three"));
        long total = 0;
        for (int round = 0; round < 30_000; round++) {
            total += walk(words, round);
        }
        System.out.println(total);
    }
}
