import static support.Show.*;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag { String value(); int[] sizes() default {1, 2}; }

    @Tag("class")
    static class Sample<T extends Number> {
        static { System.out.println("initialised"); }
        static long total = 5;
        @Tag("field") private final List<T> items = new ArrayList<>();
        byte small;

        Sample() {}
        private Sample(int size) { throw new IllegalArgumentException("size " + size); }
        protected <E extends Exception> double mix(@Tag("parameter") long a, float b, char... rest) throws E { return a + b + rest.length; }
    }

    abstract static class Abstract {}

    static List<String> sorted(Object[] members) {
        return Arrays.stream(members).map(Object::toString).sorted().toList();
    }

    public static void main(String[] arguments) throws Exception {
        Class<?> type = Sample.class;
        value("members", () -> List.of(sorted(type.getDeclaredFields()), sorted(type.getDeclaredMethods()), sorted(type.getDeclaredConstructors())));
        value("class", () -> type.toGenericString() + " in " + type.getDeclaringClass() + " " + type.getAnnotation(Tag.class).value());
        Field total = type.getDeclaredField("total"), small = type.getDeclaredField("small");
        value("a static read initialises", () -> total.get(null));
        Object sample = type.getDeclaredConstructor().newInstance();
        effect("widening store", () -> total.set(null, 'a'));
        effect("narrowing store", () -> small.setInt(sample, 1));
        value("generic field", () -> type.getDeclaredField("items").getGenericType());
        Method mix = type.getDeclaredMethod("mix", long.class, float.class, char[].class);
        value("method", () -> mix.toGenericString() + ((Tag) mix.getParameterAnnotations()[0][0]).sizes()[1]);
        value("too few", () -> mix.invoke(sample, 1));
        value("wrong type", () -> mix.invoke(sample, 1.0, 1, null));
        value("wrong receiver", () -> mix.invoke("text", 1, 1, null));
        value("throws", () -> mix.invoke(sample, 1, 1, null));
        double sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += (double) mix.invoke(sample, i, (short) 2, new char[i]);
        }
        System.out.println(sum);
        value("constructor throws", () -> type.getDeclaredConstructor(int.class).newInstance(3));
        value("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        value("closed module", () -> String.class.getDeclaredField("value").trySetAccessible());
        for (String name : List.of("[[I", "[Ljava.lang.String;", "java/lang/String", "int", "[V", "", "Absent")) {
            value("forName " + name, () -> Class.forName(name));
        }
        value("arrays", () -> Array.newInstance(short.class, 2, 1));
        value("array widening", () -> Array.getDouble(new char[] {'a'}, 0));
        effect("array mismatch", () -> Array.set(new int[1], 0, 1L));
    }
}
