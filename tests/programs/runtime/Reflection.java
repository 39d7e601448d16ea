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
        show("members", () -> List.of(sorted(type.getDeclaredFields()), sorted(type.getDeclaredMethods()), sorted(type.getDeclaredConstructors())));
        show("class", () -> type.toGenericString() + " in " + type.getDeclaringClass() + " " + type.getAnnotation(Tag.class).value());
        Field total = type.getDeclaredField("total"), small = type.getDeclaredField("small");
        show("a static read initialises", () -> total.get(null));
        Object sample = type.getDeclaredConstructor().newInstance();
        attempt("widening store", () -> total.set(null, 'a'));
        attempt("narrowing store", () -> small.setInt(sample, 1));
        show("generic field", () -> type.getDeclaredField("items").getGenericType());
        Method mix = type.getDeclaredMethod("mix", long.class, float.class, char[].class);
        show("method", () -> mix.toGenericString() + ((Tag) mix.getParameterAnnotations()[0][0]).sizes()[1]);
        show("too few", () -> mix.invoke(sample, 1));
        show("wrong type", () -> mix.invoke(sample, 1.0, 1, null));
        show("wrong receiver", () -> mix.invoke("text", 1, 1, null));
        show("throws", () -> mix.invoke(sample, 1, 1, null));
        double sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += (double) mix.invoke(sample, i, (short) 2, new char[i]);
        }
        System.out.println(sum);
        show("constructor throws", () -> type.getDeclaredConstructor(int.class).newInstance(3));
        show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        show("closed module", () -> String.class.getDeclaredField("value").trySetAccessible());
        for (String name : List.of("[[I", "[Ljava.lang.String;", "java/lang/String", "int", "[V", "", "Absent")) {
            show("forName " + name, () -> Class.forName(name));
        }
        show("arrays", () -> Array.newInstance(short.class, 2, 1));
        show("array widening", () -> Array.getDouble(new char[] {'a'}, 0));
        attempt("array mismatch", () -> Array.set(new int[1], 0, 1L));
    }
}
