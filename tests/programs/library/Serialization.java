// Serialisation, whose generated constructors break the verifier's and the linker's rules.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import support.Show;

public class Serialization {
    static class Base {
        int origin;

        Base() {
            origin = 1;
        }
    }

    private static class Node extends Base implements Serializable {
        static final long STAMP = System.nanoTime();
        private final String name;
        transient int dropped = 5;
        Node next = this;

        private Node(String name) {
            this.name = name;
            origin = 2;
        }

        public String toString() {
            return List.of(name, origin, dropped, next == this).toString();
        }
    }

    record Point(int x, List<Double> rest) implements Serializable {}

    static byte[] write(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static Object copy(Object object) throws Exception {
        return new ObjectInputStream(new ByteArrayInputStream(write(object))).readObject();
    }

    public static void main(String[] arguments) {
        Object[] objects = {new Node("node"), new Point(1, List.of(2.0)), Thread.State.NEW,
                new TreeMap<>(Map.of("key", int[].class)), new long[][] {{1}, null}};
        Show.value("bytes", () -> Arrays.hashCode(write(objects)));
        Show.value("copies", () -> copy(objects));
        Show.value("throwable", () -> ((Throwable) copy(new Error("e"))).getStackTrace());
        Supplier<Integer> lambda = (Supplier<Integer> & Serializable) () -> arguments.length;
        Show.value("lambda", () -> ((Supplier<?>) copy(lambda)).get());
    }
}
