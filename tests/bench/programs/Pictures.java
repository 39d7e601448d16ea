// sizes: 700 2
import java.util.*;

/** Blurs a picture, adjusts its colours and takes its histogram. */
public class Pictures {
    static final int SIDE = 1000;

    static void blur(int[] from, int[] to) {
        for (int y = 1; y < SIDE - 1; y++) {
            for (int x = 1; x < SIDE - 1; x++) {
                int sum = 0;
                for (int dy = -1; dy <= 1; dy++) {
                    for (int dx = -1; dx <= 1; dx++) {
                        sum += from[(y + dy) * SIDE + x + dx];
                    }
                }
                to[y * SIDE + x] = sum / 9;
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        int[] picture = new Random(6).ints(SIDE * SIDE, 0, 256).toArray(), blurred = new int[SIDE * SIDE], counts = new int[256];
        long brightest = 0;
        for (int round = 0; round < rounds; round++) {
            blur(picture, blurred);
            for (int i = 0; i < picture.length; i++) {
                picture[i] = Math.min(255, Math.max(0, 3 * picture[i] - 2 * blurred[i]));
            }
            int most = 0;
            for (int value : blurred) {
                most = Math.max(most, value);
            }
            for (int value : picture) {
                counts[value]++;
            }
            brightest += most;
        }
        System.out.println(brightest + " " + Arrays.hashCode(counts));
    }
}
