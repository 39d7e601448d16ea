import java.util.*;

public class Erased {
    static class Base { String name = "base"; }
    static class Derived extends Base { String name = "derived"; }

    static String pick(Object value) { return "Object"; }
    static String pick(String value) { return "String"; }

    public static void main(String[] arguments) {
        Map<Object, Base> byKey = Map.of("key", new Derived());
        List<Base> all = List.copyOf(byKey.values());
        byKey.entrySet().forEach(entry -> {
            System.out.println(entry.getValue().name + all.size());
        });
    }
}
