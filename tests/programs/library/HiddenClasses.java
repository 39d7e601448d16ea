// Classes that a Lookup defines: their names, nests, data and frames.
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.Callable;
import support.Show;

public class HiddenClasses {
    static byte[] classFile(String name) throws Exception {
        try (InputStream in = HiddenClasses.class.getResourceAsStream(name.concat(".class"))) {
            return in.readAllBytes();
        }
    }

    static void describe(Lookup lookup) {
        Class<?> type = lookup.lookupClass();
        Show.value("class", () -> new Object[] {type, type.isHidden(), type.getSimpleName(),
                type.descriptorString(), type.arrayType(), type.getCanonicalName(),
                type.getNestHost(), type.getPackageName()});
        Show.value("called", () -> ((Callable<?>) type.getDeclaredConstructor().newInstance()).call());
        Show.value("by name", () -> Class.forName(type.getName()));
        Show.effect("final field", () -> {
            Field field = type.getDeclaredField("fixed");
            field.setAccessible(true);
            field.setInt(type.getDeclaredConstructor().newInstance(), 2);
        });
    }

    public static void main(String[] arguments) throws Exception {
        Lookup lookup = MethodHandles.lookup();
        byte[] file = classFile("HiddenTemplate");
        describe(lookup.defineHiddenClass(file, false));
        describe(lookup.defineHiddenClass(file, true, ClassOption.NESTMATE, ClassOption.STRONG));
        describe(lookup.defineHiddenClassWithClassData(file, "data", true));
        Show.value("ordinary", () -> lookup.defineClass(file));
        Show.value("twice", () -> lookup.defineClass(file));
        Runnable lambda = () -> {};
        Show.value("lambda", () -> List.of(lambda.getClass(), lambda.getClass().getNestHost()));
    }
}

class HiddenTemplate implements Callable<Object> {
    static {
        System.out.println("initialised");
    }

    final int fixed = 1;

    public Object call() throws Exception {
        return new Object[] {HiddenTemplate.class == getClass(),
                MethodHandles.classData(MethodHandles.lookup(), "_", String.class),
                new Throwable().getStackTrace()[0]};
    }
}
