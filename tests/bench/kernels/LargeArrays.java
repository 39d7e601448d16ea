// sizes: 100 2
import java.util.*;

/** Takes a buffer of 64 MB for each job, beside an index that stays alive. */
public class LargeArrays {
    public static void main(String[] arguments) {
        int jobs = Integer.parseInt(arguments[0]);
        Map<Integer, String> index = new HashMap<>();
        for (int i = 0; i < 5_000 * jobs; i++) {
            index.put(i, "entry " + i);
        }
        long[] previous = new long[1];
        long sum = 0;
        for (int job = 0; job < jobs; job++) {
            long[] samples = new long[8 << 20];
            for (int i = 0; i < samples.length; i += 64) {
                samples[i] = previous[i % previous.length] + i + job;
            }
            previous = samples;
            sum += samples[64 * job] + index.get(job).length();
        }
        System.out.println(sum);
    }
}
