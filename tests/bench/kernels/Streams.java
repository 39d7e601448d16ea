// sizes: 1200 40
import java.util.*;
import java.util.stream.*;

/** Stream pipelines and lambdas. */
public class Streams {
    record Order(int customer, String city, long cents) {}

    static long work(List<Order> orders, int round) {
        Map<String, Long> byCity = orders.stream().filter(order -> order.cents() % 7 != round % 7)
                .collect(Collectors.groupingBy(Order::city, Collectors.summingLong(Order::cents)));
        long largest = orders.stream().limit(1000).sorted(Comparator.comparingLong(Order::cents).reversed())
                .map(Order::customer).distinct().limit(10).reduce(0, Integer::sum);
        long squares = IntStream.range(0, 10_000).map(n -> n * round).filter(n -> n % 3 == 0).asLongStream().sum();
        long pairs = IntStream.range(0, 100).boxed().flatMap(n -> Stream.of(n, -n, n * n)).filter(n -> n > 9).count();
        return byCity.get("city 1") + largest + squares + pairs;
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        List<Order> orders = Stream.generate(
                () -> new Order(random.nextInt(300), "city " + random.nextInt(20), random.nextInt(100_000)))
                .limit(5000).toList();
        System.out.println(IntStream.rangeClosed(1, Integer.parseInt(arguments[0]))
                .mapToLong(round -> work(orders, round)).sum());
    }
}
