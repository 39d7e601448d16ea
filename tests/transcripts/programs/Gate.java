import java.nio.file.Files;
import java.nio.file.Path;

/** Passes three gates, each once a file exists whose name is its argument and the gate's number. */
public class Gate {
    static int passed;
    static String prefix;

    static void pass(int turn) throws Exception {
        System.out.println("through " + turn);
        passed = turn;
        Files.writeString(Path.of(prefix + turn + ".passed"), "");
    }

    public static void main(String[] args) throws Exception {
        prefix = args[0];
        for (int turn = 1; turn <= 3; turn++) {
            while (!Files.exists(Path.of(prefix + turn))) {
                Thread.sleep(5);
            }
            pass(turn);
        }
        System.exit(3);
    }
}
