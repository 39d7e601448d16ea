import com.sun.source.util.JavacTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Overflows once in the given way, and prints how many milliseconds that took. */
public class Deep {
    record Link(Link next, int value) { }

    static int small(int n) {
        return 1 + small(n + 1);
    }

    static int wide(int n) {
        long a = n * 3L, b = a + n, c = b + n, d = c + n, e = d + n, f = e + n, g = f + n;
        long h = g + n, i = h + n, j = i + n, k = j + n, l = k + n, m = l + n, o = m + n;
        long p = o + n, q = p + n, r = q + n, s = r + n, t = s + n, u = t + n, v = u + n;
        long w = v + n, x = w + n, y = x + n, z = y + n, aa = z + n, bb = aa + n, cc = bb + n;
        return wide(n + 1) + (int) (a ^ b ^ c ^ d ^ e ^ f ^ g ^ h ^ i ^ j ^ k ^ l ^ m ^ o ^ p ^ q
                ^ r ^ s ^ t ^ u ^ v ^ w ^ x ^ y ^ z ^ aa ^ bb ^ cc);
    }

    /** Its values follow no trend, so they do not pack. */
    static int random(long hash, double ratio) {
        return 1 + random(hash * 6364136223846793005L + 1, 3.99 * ratio * (1 - ratio));
    }

    static int allocating(Link link, int n) {
        return 1 + allocating(new Link(link, n), n + 1);
    }

    /** More objects than a dump keeps. */
    static Object heavy() {
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < 1_500_000; i++) {
            map.put(i, Integer.toString(i));
        }
        return map;
    }

    /** A real application's classes and objects: javac's, once it has analysed this file. */
    static Object javac(String source) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(source);
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, List.of(), null, files);
        task.analyze();
        return task;
    }

    public static void main(String[] arguments) throws Exception {
        String kind = arguments[0];
        Object reached = kind.equals("heavy") ? heavy() : kind.equals("javac") ? javac(arguments[1]) : null;
        long start = System.nanoTime();
        try {
            switch (kind) {
                case "wide" -> wide(0);
                case "random" -> random(1, 0.3);
                case "allocating" -> allocating(null, 0);
                default -> small(0);
            }
        } catch (StackOverflowError expected) {
            System.out.println((System.nanoTime() - start) / 1_000_000);
        }
    }
}
