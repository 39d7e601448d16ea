import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * The program under the debugger. For each line "NAME MILLISECONDS" on its input it repeats that
 * work for that long, and prints the nanoseconds that one repetition took. "// @name" marks a line.
 */
public class Workload {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in)); // @start
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            long duration = Long.parseLong(words[1]) * 1_000_000;
            double time = Work.repeat(words[0], duration); // @call
            System.out.println(time);
        }
    }
}

class Work {
    static final Cell WATCHED = new Cell();
    static final Cell[] CELLS = {new Cell(), new Cell(), new Cell(), new Cell()};
    static Cell[] crowd;
    static long sink;

    static double repeat(String name, long duration) throws IOException {
        long start = System.nanoTime();
        long count = 0;
        long elapsed;
        do {
            sink += once(name);
            count++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < duration);
        return (double) elapsed / count;
    }

    static long once(String name) throws IOException {
        return switch (name) {
            case "loop" -> loop(20_000);
            case "throws" -> throwMany(200);
            case "javac" -> compile();
            case "deep" -> descend(3000, 1L << 40, name);
            case "crowd" -> gather(5_000_000);
            default -> throw new IllegalArgumentException(name);
        };
    }

    static long loop(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += CELLS[i & 3].mix(i); // @hot
            if (sum == Long.MIN_VALUE) {
                sum = WATCHED.spare; // @cold
            }
        }
        return sum;
    }

    static long throwMany(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += check(i);
            } catch (IllegalArgumentException expected) {
                sum++;
            }
        }
        return sum;
    }

    static int check(int value) {
        if (value % 2 == 0) {
            throw new IllegalArgumentException();
        }
        return value;
    }

    /** The real application: the JDK's compiler, on this benchmark's own sources. */
    static long compile() throws IOException {
        Path sources = Path.of(System.getProperty("sources"));
        Path output = Files.createDirectories(Path.of(System.getProperty("scratch"), "javac"));
        return ToolProvider.getSystemJavaCompiler().run(null, OutputStream.nullOutputStream(), null, "-proc:none",
                "-d", output.toString(), sources.resolve("Workload.java").toString(), sources.resolve("DebugBench.java").toString());
    }

    static long descend(int depth, long wide, String text) {
        if (depth == 0) {
            return wide; // @bottom
        }
        return descend(depth - 1, wide + 1, text) + 1;
    }

    static long gather(int count) {
        crowd = new Cell[count];
        for (int i = 0; i < count; i++) {
            crowd[i] = new Cell();
        }
        return count;
    }
}

class Cell {
    int value;
    int spare;

    int mix(int input) {
        value = value * 31 + input;
        return value >>> 7;
    }
}
