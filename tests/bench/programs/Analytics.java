// sizes: 400 4
import java.util.*;
import java.util.stream.*;

/** Groups and ranks orders with streams. */
public class Analytics {
    record Order(int id, String customer, String region, double amount, List<String> items) {}

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Random random = new Random(3);
        List<Order> orders = IntStream.range(0, 50_000).mapToObj(i -> new Order(i, "c" + random.nextInt(2000), "r" + i % 12, random.nextInt(500), List.of("i" + i % 40, "i" + i % 7))).toList();
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            total += orders.stream().collect(Collectors.groupingBy(Order::region, Collectors.summingDouble(Order::amount))).hashCode();
            total += orders.stream().flatMap(order -> order.items.stream()).filter(item -> item.length() > 2).distinct().count();
            total += orders.stream().collect(Collectors.groupingBy(Order::customer, Collectors.counting())).entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey())).limit(10).mapToLong(Map.Entry::getValue).sum();
            total += orders.stream().filter(order -> order.amount > 250).map(Order::id).mapToInt(id -> id % 100).sum();
        }
        System.out.println(total);
    }
}
