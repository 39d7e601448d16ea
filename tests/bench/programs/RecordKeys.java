// sizes: 150 3
import java.util.*;

/** Counts in maps whose keys are records. */
public class RecordKeys {
    record Cell(int row, int column) {}
    record Route(String from, String to, int day) {}

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        String[] towns = new String[50];
        Arrays.setAll(towns, i -> "town" + i);
        SplittableRandom random = new SplittableRandom(2);
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            Map<Cell, Integer> cells = new HashMap<>();
            Map<Route, Long> routes = new HashMap<>();
            for (int i = 0; i < 100_000; i++) {
                cells.merge(new Cell(random.nextInt(30), random.nextInt(300)), 1, Integer::sum);
                routes.merge(new Route(towns[random.nextInt(50)], towns[random.nextInt(50)], i % 7), (long) i, Long::sum);
                total += cells.getOrDefault(new Cell(i % 30, i % 299), 0);
            }
            total += routes.size();
        }
        System.out.println(total);
    }
}
