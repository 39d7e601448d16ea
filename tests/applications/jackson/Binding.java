import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Binding {
    enum State { OPEN, PAID, SENT }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Cash.class)})
    interface Payment {}

    record Card(String holder, long number) implements Payment {}

    static class Cash implements Payment {
        public BigDecimal amount = BigDecimal.TEN;
        public byte[] receipt = {1, 2, 3};
    }

    record Order(int id, State state, Date placed, Map<String, double[]> weights, List<Payment> payments) {}

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        List<Order> orders = new ArrayList<>();
        for (int id = 0; id < 2000; id++) {
            orders.add(new Order(id, State.values()[id % 3], new Date(id * 86_400_000L),
                    Map.of("gr\u00fc\u00dfe", random.doubles(3).toArray()),
                    List.of(new Card("holder \"" + id, random.nextLong() >> 8), new Cash())));
        }
        ObjectMapper mapper = new ObjectMapper();
        for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
            byte[] json = mapper.writeValueAsBytes(orders);
            orders = mapper.readValue(json, new TypeReference<List<Order>>() {});
            System.out.println(json.length + " " + mapper.readTree(json).get(round));
        }
        try {
            mapper.readValue("{\"state\": \"LOST\"}", Order.class);
        } catch (JacksonException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
