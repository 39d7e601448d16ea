import java.nio.file.Files;
import java.nio.file.Path;

/** Two of these, in JVMs of their own, take turns: `Forks 0` the even ones and `Forks 1` the odd. */
public class Forks {
    static int taken;

    static void take(int turn) throws Exception {
        taken++;
        Files.writeString(Path.of("turn" + turn), "");
    }

    static void await(int turn) throws Exception {
        while (turn >= 0 && !Files.exists(Path.of("turn" + turn))) {
            Thread.sleep(5);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int turn = Integer.parseInt(args[0]); turn < 10; turn += 2) {
            await(turn - 1);
            take(turn);
        }
        await(9);
    }
}
