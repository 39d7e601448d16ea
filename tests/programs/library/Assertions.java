// The closest rule decides, whether the VM or the class loader applies it.
// options: -ea:support... -da:Assertions$Off -ea:... -ea:java.util... -da:java.util.zip... -ea:java.util.zip.CRC32
import support.Show;

public class Assertions {
    static class Off {}

    static void show() {
        for (Class<?> type : new Class<?>[] {Assertions.class, Off.class, Show.class, String.class,
                java.util.List.class, java.util.regex.Pattern.class, java.util.zip.Adler32.class,
                java.util.zip.CRC32.class, java.sql.Date.class, int.class, Assertions[].class}) {
            Show.value(type.getName(), type::desiredAssertionStatus);
        }
    }

    public static void main(String[] arguments) {
        show();
        Assertions.class.getClassLoader().setClassAssertionStatus("support.Show", false);
        show();
        Show.effect("assert", () -> {
            assert arguments.length > 0 : "no arguments";
        });
    }
}
