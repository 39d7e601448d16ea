import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** Takes the numbers of frames, elements and threads. */
public class Large {
    static List<Integer> list;
    static Map<Integer, String> map = new HashMap<>();

    static int descend(int depth) {
        if (depth > 0) {
            return descend(depth - 1) + 1;
        }
        int sum = 0; // bottom
        for (int i = 0; i < 1000; i++) {
            sum += i;
        }
        return sum;
    }

    public static void main(String[] args) {
        list = new ArrayList<>(Collections.nCopies(Integer.parseInt(args[1]), 7));
        list.set(list.size() - 1, 8);
        for (int i = 0; i < 5000; i++) {
            map.put(i * 2, "v" + i);
        }
        for (int i = Integer.parseInt(args[2]); i > 0; i--) {
            Thread idle = new Thread(null, LockSupport::park, "idle-" + i, 1 << 16);
            idle.setDaemon(true);
            idle.start();
        }
        new Thread(null, () -> descend(Integer.parseInt(args[0])), "deep", 1 << 28).start();
    }
}
