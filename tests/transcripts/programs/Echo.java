import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Echoes its input. "spin" makes it loop, and a number is its exit status. */
public class Echo {
    static volatile boolean spinning;

    static void spin() {
        spinning = true;
        System.out.println("spinning");
        while (spinning) {
            Thread.onSpinWait();
        }
    }

    static void heard(String line) {
        System.out.println("heard " + line);
    }

    public static void main(String[] args) throws IOException {
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null;) {
            if (line.equals("spin")) {
                spin();
            } else if (Character.isDigit(line.charAt(0))) {
                System.err.println("leaving");
                System.exit(Integer.parseInt(line));
            }
            heard(line);
        }
    }
}
