// sizes: 300 15
/** Nested loops over arrays: a matrix product, a sieve and an edit distance. */
public class Matrices {
    static double multiply(double[][] a, double[][] b) {
        int size = a.length;
        double[][] product = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < size; k++) {
                for (int j = 0; j < size; j++) {
                    product[i][j] += a[i][k] * b[k][j];
                }
            }
        }
        return product[size / 2][size / 3];
    }

    static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (!composite[i]) {
                count++;
                for (int multiple = 2 * i; multiple < limit; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return count;
    }

    static int distance(byte[] from, byte[] to) {
        int[][] cost = new int[from.length + 1][to.length + 1];
        for (int i = 0; i <= from.length; i++) {
            for (int j = 0; j <= to.length; j++) {
                cost[i][j] = i == 0 || j == 0 ? i + j
                        : Math.min(cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1),
                                Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        return cost[from.length][to.length];
    }

    public static void main(String[] arguments) {
        double[][] matrix = new double[100][100];
        byte[] from = new byte[300], to = new byte[300];
        double sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            for (int i = 0; i < from.length; i++) {
                matrix[i % 100][(i * round) % 100] = 1.0 / (i + round);
                from[i] = (byte) (i * i % 7);
                to[i] = (byte) ((i + round) % 5);
            }
            sum += multiply(matrix, matrix) + countPrimes(200_000 + round) + distance(from, to);
        }
        System.out.println(sum);
    }
}
