import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ends in the way that its argument names. */
public class Endings {
    static class Link {
        Link next;
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void fillWithLinks() {
        int count = 0;
        Link first = null;
        try {
            for (; ; count++) {
                Link link = new Link();
                link.next = first;
                first = link;
            }
        } catch (OutOfMemoryError error) {
            first = null;
            System.out.println("room for " + count);
        }
    }

    static void fillWithBoxes() {
        List<Object> boxes = new ArrayList<>();
        for (long i = 0; ; i++) {
            boxes.add(i % 2 == 0 ? (Object) i : "text " + i);
        }
    }

    /** Each line adds to a recording a kilobyte that does not compress. */
    static void chatter(int lines) throws IOException {
        try (InputStream noise = new FileInputStream("/dev/urandom")) {
            for (int line = 0; line < lines; line++) {
                System.out.println(line + " " + Arrays.hashCode(noise.readNBytes(1024)));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("began at " + System.nanoTime());
        switch (arguments[0]) {
            case "return" -> { }
            case "exit" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook")));
                System.exit(42);
            }
            case "halt" -> Runtime.getRuntime().halt(7);
            case "throw" -> throw new IllegalStateException("at " + System.nanoTime());
            case "overflow" -> recurse(0);
            case "memory" -> {
                fillWithLinks();
                fillWithBoxes();
            }
            case "chatter" -> chatter(Integer.parseInt(arguments[1]));
            case "wait" -> {
                System.out.println("waiting");
                System.in.read();
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
