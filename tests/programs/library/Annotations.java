// Annotations in every place, records' components, and proxies.
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import support.Show;

@Annotations.Values(text = "é\0😀", big = Long.MIN_VALUE, kinds = {int[].class, void.class})
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        String text() default "none";
        long big() default 1;
        double real() default -0.0;
        float single() default Float.NaN;
        Class<?>[] kinds() default {};
        ElementType place() default ElementType.FIELD;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Used {
        int value();
    }

    record Pair<T>(@Used(2) T first, List<@Used(3) String> rest, long count) implements @Used(1) Cloneable {}

    @Deprecated(since = "1") List<@Used(4) String> field;

    @Deprecated @Used(5) String method(int plain, @Used(6) String marked) {
        return marked;
    }

    public static void main(String[] arguments) throws Exception {
        Values values = Annotations.class.getAnnotation(Values.class);
        Show.value("class", () -> new Object[] {values.text().chars().sum(), values.big(),
                values.real(), values.single(), values.kinds(), values.place()});
        Show.value("interfaces", () -> Pair.class.getAnnotatedInterfaces());
        Show.value("default", () -> Values.class.getMethod("text").getDefaultValue());
        Field field = Annotations.class.getDeclaredField("field");
        Show.value("field", () -> List.of(field.getAnnotation(Deprecated.class).since(),
                field.getAnnotatedType()));
        Method method = Annotations.class.getDeclaredMethod("method", int.class, String.class);
        Show.value("method", () -> new Object[] {method.getAnnotations().length,
                method.getAnnotatedReturnType(), method.getParameterAnnotations()});
        for (RecordComponent component : Pair.class.getRecordComponents()) {
            Show.value(component.getName(), () -> new Object[] {component.getType(),
                    component.getGenericSignature(), component.getAnnotations(),
                    component.getAnnotatedType(), component.getAccessor()});
        }
        Show.value("parameters", () -> Pair.class.getDeclaredConstructors()[0].getParameters());
        Show.effect("a record's field", () -> {
            Field count = Pair.class.getDeclaredField("count");
            count.setAccessible(true);
            count.setLong(new Pair<>(1, List.of(), 2), 3);
        });

        Object proxy = Proxy.newProxyInstance(Annotations.class.getClassLoader(),
                new Class<?>[] {IntSupplier.class, Callable.class, Runnable.class},
                (self, called, given) -> {
                    if (called.getName().equals("run")) {
                        throw new Exception("checked");
                    }
                    return called.getName().length();
                });
        Show.value("proxy", () -> List.of(((IntSupplier) proxy).getAsInt(),
                ((Callable<?>) proxy).call(), proxy.getClass(), proxy.getClass().getModule()));
        Show.effect("undeclared", ((Runnable) proxy)::run);
    }
}
