// sizes: 72 1
import java.util.*;

/** Trains a small neural network. */
public class Network {
    static void forward(float[][] weights, float[] in, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float sum = 0;
            for (int j = 0; j < in.length; j++) {
                sum += weights[i][j] * in[j];
            }
            out[i] = sum / (1 + Math.abs(sum));
        }
    }

    static void learn(float[][] weights, float[] in, float[] error) {
        for (int i = 0; i < error.length; i++) {
            float[] row = weights[i];
            for (int j = 0; j < in.length; j++) {
                row[j] -= 0.001f * error[i] * in[j];
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(7);
        float[][] weights = new float[128][256];
        float[] in = new float[256], out = new float[128];
        for (int step = 0; step < rounds * 2000; step++) {
            for (int j = 0; j < in.length; j++) {
                in[j] = random.nextFloat();
            }
            forward(weights, in, out);
            for (int i = 0; i < out.length; i++) {
                out[i] -= in[i];
            }
            learn(weights, in, out);
        }
        System.out.println(Arrays.deepHashCode(weights));
    }
}
