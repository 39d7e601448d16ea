// sizes: 10 1
import java.util.*;

/** Searches by backtracking, on bits and on a grid. */
public class Queens {
    static long queens(int all, int columns, int left, int right) {
        long ways = columns == all ? 1 : 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int bit = Integer.lowestOneBit(free);
            ways += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
        }
        return ways;
    }

    static final int[][] MOVES = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    static long walks(boolean[][] seen, int x, int y) {
        if (x < 0 || y < 0 || x >= seen.length || y >= seen[x].length || seen[x][y]) {
            return 0;
        }
        if (x == seen.length - 1 && y == seen[x].length - 1) {
            return 1;
        }
        long ways = 0;
        seen[x][y] = true;
        for (int[] move : MOVES) {
            ways += walks(seen, x + move[0], y + move[1]);
        }
        seen[x][y] = false;
        return ways;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            total += queens((1 << 14) - 1, 0, 0, 0) + walks(new boolean[6][6], 0, 0);
        }
        System.out.println(total);
    }
}
