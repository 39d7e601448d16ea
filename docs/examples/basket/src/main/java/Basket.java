import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

public class Basket {
    private final List<Integer> prices = new CopyOnWriteArrayList<>();
    private volatile int total = -1; // until it is asked for

    public void add(int price) {
        prices.add(price);
        total = -1;
    }

    public int total() {
        if (total < 0) {
            int sum = prices.stream().mapToInt(price -> price).sum();
            total = sum;
        }
        return total;
    }
}
