import java.util.function.Supplier;

/** Adds a lambda, and so a method. */
public class Editable {
    String run() {
        Supplier<String> supplier = () -> "lambda " + word();
        return supplier.get();
    }

    String word() {
        return "version";
    }
}
