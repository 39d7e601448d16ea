// sizes: 350 2
import java.util.*;

/** Dynamic programming over strings and tables. */
public class EditDistance {
    static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                cost[i][j] = i == 0 || j == 0 ? i + j
                        : Math.min(cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1), 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
            }
        }
        return cost[a.length()][b.length()];
    }

    static int knapsack(int[] weights, int room) {
        int[] best = new int[room + 1];
        for (int weight : weights) {
            for (int left = room; left >= weight; left--) {
                best[left] = Math.max(best[left], best[left - weight] + weight % 17);
            }
        }
        return best[room];
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(5);
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            String[] words = new String[2];
            Arrays.setAll(words, i -> random.ints(1500, 'a', 'e').collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append).toString());
            total += distance(words[0], words[1]) + knapsack(random.ints(300, 1, 500).toArray(), 20_000);
        }
        System.out.println(total);
    }
}
