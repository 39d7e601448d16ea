import java.util.*;

/** Starts another JVM with the arguments after the first, which says how to find it. */
public class Parent {
    public static void main(String[] arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        if (arguments[0].equals("home")) {
            command.set(0, System.getProperty("java.home") + "/bin/java");
            builder.environment().clear();
        }
        System.exit(builder.start().waitFor());
    }
}
