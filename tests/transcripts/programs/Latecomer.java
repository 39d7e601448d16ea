import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

/** Logs a line, is busy until the named file exists, and then counts the lines up to "end". */
public class Latecomer {
    public static void main(String[] args) throws Exception {
        System.err.println("busy");
        while (!Files.exists(Path.of(args[0]))) {
            Thread.sleep(10);
        }
        int count = 0;
        for (Scanner input = new Scanner(System.in); !input.nextLine().equals("end");) {
            count++;
        }
        System.out.println("read " + count + " lines");
    }
}
