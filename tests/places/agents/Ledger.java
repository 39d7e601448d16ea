public final class Ledger {
    int total;

    public int rate() {
        return 1;
    }

    public int add(int amount) {
        int scaled = amount * rate();
        total += scaled;
        return total;
    }

    static void untouched() {
        System.out.println("untouched");
    }
}
