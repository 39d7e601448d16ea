// sizes: 600 3
import java.util.*;

/** Interprets a small language from its syntax tree. */
public class TreeWalker {
    interface Node {
        Object run(Map<String, Object> scope);
    }
    record Literal(Object value) implements Node {
        public Object run(Map<String, Object> scope) { return value; }
    }
    record Name(String name) implements Node {
        public Object run(Map<String, Object> scope) { return scope.get(name); }
    }
    record Assign(String name, Node value) implements Node {
        public Object run(Map<String, Object> scope) { return scope.put(name, value.run(scope)); }
    }
    record Binary(char operator, Node left, Node right) implements Node {
        public Object run(Map<String, Object> scope) {
            long a = (Long) left.run(scope), b = (Long) right.run(scope);
            return switch (operator) {
                case '+' -> (Object) (a + b);
                case '*' -> a * b;
                case '%' -> a % b;
                default -> a < b;
            };
        }
    }
    record While(Node test, List<Node> body) implements Node {
        public Object run(Map<String, Object> scope) {
            while ((Boolean) test.run(scope)) {
                for (Node statement : body) {
                    statement.run(scope);
                }
            }
            return null;
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Node i = new Name("i"), sum = new Name("sum");
        Node program = new While(new Binary('<', i, new Literal(200_000L)), List.of(
                new Assign("sum", new Binary('%', new Binary('+', sum, new Binary('*', i, i)), new Literal(1_000_003L))),
                new Assign("i", new Binary('+', i, new Literal(1L)))));
        Map<String, Object> scope = new HashMap<>(Map.of("sum", 0L));
        for (int round = 0; round < rounds; round++) {
            scope.put("i", 0L);
            program.run(scope);
        }
        System.out.println(scope.get("sum"));
    }
}
