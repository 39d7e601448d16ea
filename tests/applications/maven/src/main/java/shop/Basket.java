package shop;

import java.util.Map;
import java.util.TreeMap;

public class Basket {
    private final Map<String, Integer> cents = new TreeMap<>();

    public Basket add(String item, int price) {
        if (price < 0) {
            throw new IllegalArgumentException("negative price for " + item);
        }
        cents.merge(item, price, Integer::sum);
        return this;
    }

    public int total() {
        return cents.values().stream().mapToInt(Integer::intValue).sum();
    }

    public static void main(String[] arguments) {
        System.out.println(new Basket().add("tea", 350).add("jam", 420).total());
    }
}
