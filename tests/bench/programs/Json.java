// sizes: 2500 25
import java.util.*;

/** Writes and parses JSON with a hand-written parser. */
public class Json {
    static String text;
    static int at;

    static Object parse() {
        char first = text.charAt(at++);
        if (first == '{' || first == '[') {
            Map<String, Object> map = new LinkedHashMap<>();
            List<Object> list = new ArrayList<>();
            do {
                Object item = parse();
                if (first == '{') {
                    at++;
                    map.put((String) item, parse());
                } else {
                    list.add(item);
                }
            } while (text.charAt(at++) == ',');
            return first == '{' ? map : list;
        }
        int start = at;
        if (first == '"') {
            at = text.indexOf('"', at) + 1;
            return text.substring(start, at - 1);
        }
        while (Character.isDigit(text.charAt(at)) || text.charAt(at) == '.') {
            at++;
        }
        return Double.parseDouble(text.substring(start - 1, at));
    }

    static void write(Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> map) {
            char separator = '{';
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(entry.getValue(), out.append(separator).append('"').append(entry.getKey()).append("\":"));
                separator = ',';
            }
            out.append('}');
        } else if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                write(list.get(i), out.append(i == 0 ? '[' : ','));
            }
            out.append(']');
        } else {
            out.append(value instanceof String ? "\"" + value + "\"" : String.valueOf(((Double) value).longValue()));
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        StringJoiner users = new StringJoiner(",", "[", "]");
        for (int i = 0; i < 2000; i++) {
            users.add("{\"id\":" + i + ",\"name\":\"user " + i + "\",\"tags\":[\"a\",\"bb\"],\"home\":{\"zip\":" + i * 7 + "}}");
        }
        text = users.toString();
        for (int round = 0; round < rounds; round++) {
            at = 0;
            StringBuilder out = new StringBuilder();
            write(parse(), out);
            text = out.toString();
        }
        System.out.println(text.hashCode());
    }
}
