/** Has an agent change a class between calls, and then the class of its own running method. */
public class Changed {
    public static void main(String[] args) throws Exception {
        Ledger ledger = new Ledger();
        ledger.add(1);
        Meddler.retransform(Ledger.class);
        ledger.add(2);
        Meddler.redefine(Ledger.class);
        ledger.add(3);
        Ledger.untouched();
        int before = ledger.total;
        Meddler.retransform(Changed.class);
        int after = before + 1;
        System.out.println(after);
        System.out.println("done");
    }
}
