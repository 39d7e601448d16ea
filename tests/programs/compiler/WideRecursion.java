// options: -Xss16m
// vitro: -Xbatch -XX:DeoptimizeGap=0
// collect-every: 20000

/** Each level of this recursion can start as a small compiled frame and go on as a wide interpreted one. */
public class WideRecursion {
    static int[] kept;

    static int descend(int levels) {
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9;
        long c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9;
        long e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9;
        long g0, g1, g2, g3, g4, g5, g6, g7, g8, g9, h0, h1, h2, h3, h4, h5, h6, h7, h8, h9;
        kept = new int[1];
        int below = levels == 0 ? 0 : descend(levels - 1);
        return below + 1;
    }

    public static void main(String[] arguments) {
        for (int round = 0; round < 500; round++) {
            descend(3);
        }
        try {
            descend(-1);
        } catch (StackOverflowError expected) {
            System.out.println("overflowed, and went on to " + descend(3));
        }
    }
}
