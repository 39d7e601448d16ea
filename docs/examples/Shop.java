import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** A shop that leaks a little with every request. */
public class Shop {
    static final List<IntConsumer> priceListeners = new ArrayList<>();

    static class Basket {
        final byte[] items = new byte[2000];
        int total;

        Basket() {
            priceListeners.add(price -> total += price);
        }
    }

    static void serve(int requests) {
        for (int i = 0; i < requests; i++) {
            new Basket().total = i;
        }
    }

    public static void main(String[] args) {
        for (int hour = 0; hour < 24; hour++) {
            serve(100);
        }
    }
}
