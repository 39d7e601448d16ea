import java.lang.management.ManagementFactory;

/** Prints what each argument asks for; any other argument names a system property. */
public class Report {
    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            System.out.println(switch (argument) {
                case "options" -> ManagementFactory.getRuntimeMXBean().getInputArguments();
                case "assertions" -> Report.class.desiredAssertionStatus() + " " + String.class.desiredAssertionStatus();
                case "processors" -> Runtime.getRuntime().availableProcessors();
                case "loader" -> Report.class.getClassLoader() == null ? "boot" : "application";
                case "depth" -> depth();
                default -> System.getProperty(argument, "no " + argument);
            });
        }
    }

    static int depth() {
        try {
            return depth() + 1;
        } catch (StackOverflowError error) {
            return 0;
        }
    }
}
