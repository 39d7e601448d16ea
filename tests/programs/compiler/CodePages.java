// vitro: -Xmixed -Xbatch
import hot.Hot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** No memory is both writable and executable, also once there is compiled code. */
public class CodePages {
    public static void main(String[] arguments) throws Exception {
        Hot.run("warm", round -> round * 3);
        List<String> permissions = Files.readAllLines(Path.of("/proc/self/maps")).stream().map(line -> line.split(" ")[1]).toList();
        System.out.println("a shared executable view: " + permissions.contains("r-xs"));
        System.out.println("writable and executable: " + permissions.stream().anyMatch(each -> each.startsWith("rwx")));
    }
}
