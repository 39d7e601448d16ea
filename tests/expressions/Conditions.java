import java.util.*;

public class Conditions {
    enum Kind { EVEN, ODD }
    static class Item { int weight; Integer boxed; String name; Kind kind; int twice() { return 2 * weight; } }
    static class Heavy extends Item { }
    static long total;

    static void visit(int i, Item item, Object any, List<Item> seen, Map<String, Item> byName, int[] squares) {
        total += i;
    }

    public static void main(String[] arguments) {
        List<Item> seen = new ArrayList<>();
        Map<String, Item> byName = new HashMap<>();
        int[] squares = new int[20];
        for (int i = 0; i < squares.length; i++) {
            Item item = i == 13 ? new Heavy() : new Item();
            item.weight = 10 * i;
            item.boxed = 1000 + i;
            item.name = "item" + i;
            item.kind = Kind.values()[i % 2];
            squares[i] = i * i;
            seen.add(item);
            byName.put(item.name, item);
            visit(i, item, item, seen, byName, squares);
        }
    }
}
