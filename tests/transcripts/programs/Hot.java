/** A line that runs too often for a search to note each visit. */
public class Hot {
    static long sum;

    public static void main(String[] args) {
        for (int i = 0; i < 50_000_000; i++) {
            sum += i;
        }
        System.out.println(sum);
    }
}
