package samples;

import java.util.ArrayList;
import java.util.List;

/** Raw material that is just as valid under the version of a class file without stack maps. */
public class Plain extends Exception {
    static long total;
    Object[] cells = new String[2];

    public Plain(int size) {
        super(size > 0 ? "some" : null);
    }

    int measure(Object shape, long limit) throws Plain {
        Number number = shape == null ? (Number) Integer.valueOf(1) : Double.valueOf(limit);
        switch (number.intValue()) {
            case 1: cells[0] = shape;
            case 2: return super.hashCode();
            case 3: throw new Plain(cells.length);
            default: return (int) (total += limit);
        }
    }

    public static Object run() {
        List<Object> found = new ArrayList<>();
        int[][] grid = new int[2][2];
        for (int i = 0; i < 3; i++) {
            try {
                found.add(new Plain(i).measure(i == 1 ? null : grid, ++grid[i][0]));
            } catch (Plain | IndexOutOfBoundsException failure) {
                found.add(failure.getClass());
            } finally {
                total++;
            }
        }
        return found;
    }
}
