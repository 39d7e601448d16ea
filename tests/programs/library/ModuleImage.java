// collect-every: 5000
import java.nio.file.*;

/** The library reads the JDK's classes through the VM's mapping of the module image. */
public class ModuleImage {
    public static void main(String[] arguments) throws Exception {
        System.out.println(java.sql.Date.valueOf("2020-02-29").toLocalDate());
        System.out.println(java.sql.Date.class.getClassLoader().getName());
        System.out.println(Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.endsWith("/lib/modules")).count());
    }
}
