// Members through reflection, before and after the library generates accessors for them.
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import support.Show;

public class ReflectiveCalls {
    interface Greeter {
        default String greet() {
            return "default";
        }
    }

    abstract static class Base implements Greeter {
        public Base() {}

        abstract int size();

        private String secret() {
            return "base";
        }
    }

    static class Derived extends Base {
        static final int CONSTANT = 7;
        static long counter;
        public volatile char letter = 'a';
        transient List<String> names;
        private final byte small;

        Derived(byte small) throws IOException {
            if (small < 0) {
                throw new IOException("negative");
            }
            this.small = small;
        }

        int size() {
            return small;
        }

        String secret() {
            return "derived";
        }

        static synchronized <T extends Exception> void fail(T thrown, int... unused) throws T {
            throw thrown;
        }
    }

    static class Broken {
        static int value = Integer.parseInt("x");

        static void call() {}
    }

    static boolean take(boolean value) { return value; }
    static byte take(byte value) { return value; }
    static char take(char value) { return value; }
    static short take(short value) { return value; }
    static int take(int value) { return value; }
    static long take(long value) { return value; }
    static float take(float value) { return value; }
    static double take(double value) { return value; }
    static String take(String value) { return value; }

    static void convertArguments() throws Exception {
        Object[] values = {true, (byte) -1, 'x', (short) -2, -3, Long.MAX_VALUE, 1.1f, 2.2, "s", null};
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class,
                long.class, float.class, double.class, String.class)) {
            Method take = ReflectiveCalls.class.getDeclaredMethod("take", type);
            for (Object value : values) {
                Show.value(type.getName(), () -> take.invoke(null, value));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Show.sorted("methods", Derived.class.getDeclaredMethods());
        Show.sorted("constructors", Derived.class.getDeclaredConstructors());
        Show.value("fields", () -> Derived.class.getDeclaredFields());
        Show.value("public fields", () -> Derived.class.getFields());
        Show.value("of an array", () -> int[].class.getDeclaredMethods());
        convertArguments();

        Constructor<Derived> make = Derived.class.getDeclaredConstructor(byte.class);
        Derived derived = make.newInstance((byte) 5);
        Method size = Base.class.getDeclaredMethod("size");
        Method fail = Derived.class.getDeclaredMethod("fail", Exception.class, int[].class);
        System.out.println(fail.toGenericString());
        Show.value("private", () -> Base.class.getDeclaredMethod("secret").invoke(derived));
        Show.value("default", () -> Greeter.class.getMethod("greet").invoke(derived));
        Show.value("null receiver", () -> size.invoke(null));
        Show.value("wrong receiver", () -> size.invoke("text"));
        Show.value("too many", () -> size.invoke(derived, 1));
        Show.value("abstract class", () -> Base.class.getConstructor().newInstance());
        Show.value("initialiser", () -> Broken.class.getDeclaredMethod("call").invoke(null));
        for (int call = 0; call < 20; call++) {
            Show.value("virtual", () -> size.invoke(make.newInstance((byte) 9)));
            Show.value("throws", () -> fail.invoke(null, new IOException("inner"), null));
            Show.value("constructor throws", () -> make.newInstance((byte) -1));
        }

        Field counter = Derived.class.getDeclaredField("counter");
        Field small = Derived.class.getDeclaredField("small");
        Field constant = Derived.class.getDeclaredField("CONSTANT");
        small.setAccessible(true);
        constant.setAccessible(true);
        counter.setInt(null, -4);
        small.setByte(derived, (byte) -8);
        Show.value("written", () -> List.of(Derived.counter, derived.size(), constant.get(null)));
        Show.effect("static final", () -> constant.set(null, 8));
        Show.value("generic", () -> Derived.class.getDeclaredField("names").getGenericType());
    }
}
