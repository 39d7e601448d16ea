import org.mockito.Mockito;

public class Spied {
    public static void main(String[] args) {
        new Ledger().add(1);
        Ledger spy = Mockito.spy(new Ledger());
        Mockito.doReturn(10).when(spy).rate();
        System.out.println(spy.add(2));
    }
}
