// What java.lang.Class tells about every sort of type.
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.List;
import support.Show;

public class ClassQueries {
    private static class Nested<T extends Comparable<T>> implements Serializable, Cloneable {}

    protected interface Face {}

    enum Colour { RED {}, GREEN }

    @interface Mark {}

    sealed interface Shape permits Circle, Square {}

    record Circle(double radius) implements Shape {}

    non-sealed abstract class Square implements Shape {}

    static final Object IN_INITIALIZER = new Object() {};
    final Class<?> inConstructor;

    ClassQueries() {
        class Local {}
        inConstructor = Local.class;
    }

    static class Lazy {
        static {
            System.out.println("Lazy runs");
        }
    }

    static void describe(Class<?> type) {
        Show.value(type.getName(), () -> new Object[] {
            Integer.toHexString(type.getModifiers()), type.isInterface(), type.isArray(),
            type.isPrimitive(), type.isRecord(), type.isHidden(), type.getSuperclass(),
            type.getInterfaces(), type.getComponentType(), type.getSimpleName(),
            type.getCanonicalName(), type.getDeclaringClass(), type.getEnclosingClass(),
            type.getEnclosingMethod(), type.getEnclosingConstructor(), type.getNestHost(),
            type.getPermittedSubclasses(), type.toGenericString(), type.getSigners(),
            type.getModule().getName(), type.getClassLoader() == null,
            type.getProtectionDomain().getCodeSource() == null,
        });
    }

    public static void main(String[] arguments) {
        Class<?>[] types = {
            ClassQueries.class, Nested.class, Face.class, Colour.class, Colour.RED.getClass(),
            Mark.class, Shape.class, Circle.class, Square.class, IN_INITIALIZER.getClass(),
            new ClassQueries().inConstructor, new Face() {}.getClass(), int.class, void.class,
            int[][].class, Nested[].class, Face[][].class, Object.class, List.class,
        };
        for (Class<?> type : types) {
            describe(type);
        }
        Class<?>[] related = {
            Object.class, Serializable.class, int.class, long.class, int[].class, Object[].class,
            Nested.class, Nested[].class, Cloneable[].class, int[][].class,
        };
        for (Class<?> to : related) {
            StringBuilder row = new StringBuilder();
            for (Class<?> from : related) {
                row.append(to.isAssignableFrom(from) ? 'x' : '.');
            }
            System.out.println(row.append(to.isInstance(new int[0])).append(to.isInstance(null)));
        }
        Show.value("assignable from null", () -> Object.class.isAssignableFrom(null));
        Show.sorted("members", ClassQueries.class.getDeclaredClasses());
        Show.sorted("nest", Circle.class.getNestMembers());

        ClassLoader loader = ClassQueries.class.getClassLoader();
        for (String name : new String[] {"[I", "[[Ljava.lang.String;", "int", "a.Missing",
                "[La.Missing;", "java/lang/String", "[V", "", "[Ljava.lang.String"}) {
            Show.value("forName", () -> Class.forName(name));
            Show.value("from boot", () -> Class.forName(name, false, null));
        }
        Show.value("loaded only", () -> Class.forName("ClassQueries$Lazy", false, loader));
        Show.value("initialised", () -> Class.forName("ClassQueries$Lazy", true, loader));
        Show.value("interned name", () -> Circle.class.getName() == "ClassQueries$Circle");
        Show.value("public", () -> Modifier.toString(String[].class.getModifiers()));
    }
}
