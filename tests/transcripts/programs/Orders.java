import java.util.*;

public class Orders {
    enum State { OPEN, PAID, SENT }

    record Order(int id, String customer, long total, State state) { }

    private interface Rule { boolean allows(Order order); }

    private final List<Order> orders = new ArrayList<>();
    private int audits;

    private long net(Order order) { return order.total() * 9 / 10; }

    private long count(Rule rule) { return orders.stream().filter(rule::allows).count(); }

    void report(long limit, int[] sizes, Map<String, Order> latest, String title) {
        orders.forEach(order -> {
            audits += order.id() * latest.size();
        });
        System.out.println(title + limit + sizes.length);
    }

    public static void main(String[] arguments) {
        Orders shop = new Orders();
        Map<String, Order> latest = new TreeMap<>();
        for (int id = 1; id <= 6; id++) {
            Order order = new Order(id, List.of("ada", "bob", "cy").get(id % 3), id * 50L, State.values()[id % 2]);
            shop.orders.add(order);
            latest.put(order.customer(), order);
        }
        shop.report(120, new int[] {3, 1, 4, 1, 5, 9, 2, 6}, latest, "quarterly");
    }
}
