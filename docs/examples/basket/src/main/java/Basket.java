import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class Basket {
    private final List<Integer> prices = new CopyOnWriteArrayList<>();
    private volatile int total = -1; // until it is asked for

    public void add(int price) {
        total = -1;
        prices.add(price);
    }

    public int total() {
        if (total < 0) {
            total = prices.stream().mapToInt(price -> price).sum();
        }
        return total;
    }
}
