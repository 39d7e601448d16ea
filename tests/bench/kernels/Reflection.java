// sizes: 3000000 2000
import java.lang.reflect.*;
import java.util.*;

/** Copies beans by their fields and accessors, and calls a service through a proxy, as frameworks do. */
public class Reflection {
    public static class Order {
        private int quantity = 3;
        private long price = 250;
        private String customer = "Ada";

        public Order() {}

        public int getQuantity() {
            return quantity;
        }

        public long getPrice() {
            return price;
        }

        public String getCustomer() {
            return customer;
        }

        public void setQuantity(int quantity) {
            this.quantity = quantity;
        }
    }

    public interface Billing {
        long total(Order order, int discount);
    }

    static Object copy(Object bean, Constructor<?> constructor, Field[] fields) throws Exception {
        Object copy = constructor.newInstance();
        for (Field field : fields) {
            field.set(copy, field.get(bean));
        }
        return copy;
    }

    public static void main(String[] arguments) throws Exception {
        Field[] fields = Order.class.getDeclaredFields();
        AccessibleObject.setAccessible(fields, true);
        List<Method> getters = Arrays.stream(Order.class.getDeclaredMethods()).filter(method -> method.getName().startsWith("get")).toList();
        Method setter = Order.class.getMethod("setQuantity", int.class);
        Constructor<Order> constructor = Order.class.getConstructor();
        Billing plain = (order, discount) -> order.getPrice() * order.getQuantity() - discount;
        Billing billing = (Billing) Proxy.newProxyInstance(Billing.class.getClassLoader(), new Class<?>[] {Billing.class},
                (proxy, method, inputs) -> method.invoke(plain, inputs));
        Order order = new Order();
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            order = (Order) copy(order, constructor, fields);
            setter.invoke(order, round % 1000);
            for (Method getter : getters) {
                sum += getter.invoke(order).hashCode();
            }
            sum += billing.total(order, round % 7);
        }
        System.out.println(sum);
    }
}
