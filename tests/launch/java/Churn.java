import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** Churn KIND COUNT: makes and drops that many of something, three times, and says whether memory stays level. */
public class Churn {
    /** Each copy gets a new number in its names. They are long, so that losing one shows. */
    public static class Template_0000000_abcdefghijklmnopqrstuvwxyz_abcdefghijklmnopqrstuvwxyz_abcdefghijklmnopqrstuvwxyz {
        public static Object run(int number) throws Exception {
            IntSupplier lambda = () -> number;
            interlude(number);
            return new Object[] {"text 0000000", lambda.getAsInt() + "!", new Throwable()};
        }
    }

    static final Class<?> TEMPLATE = Template_0000000_abcdefghijklmnopqrstuvwxyz_abcdefghijklmnopqrstuvwxyz_abcdefghijklmnopqrstuvwxyz.class;
    static final String FILE = read(TEMPLATE.getName() + ".class");
    static Instrumentation instrumentation;
    static Throwable oldest;

    static class Loader extends ClassLoader {
        Class<?> define(int number) {
            byte[] file = numbered("0000000", number);
            return defineClass(TEMPLATE.getName().replace("0000000", digits(number)), file, 0, file.length);
        }
    }

    static String read(String resource) {
        try (InputStream in = Churn.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    static String digits(int number) {
        return Integer.toString(10_000_000 + number).substring(1);
    }

    static byte[] numbered(String text, int number) {
        return FILE.replace(text, text.replace("0000000", digits(number))).getBytes(StandardCharsets.ISO_8859_1);
    }

    static void redefine(int number) throws Exception {
        instrumentation.redefineClasses(new ClassDefinition(TEMPLATE, numbered("text 0000000", number)));
    }

    /** Now and then, the caller's version is replaced twice while it runs, and must outlast that. */
    public static void interlude(int number) throws Exception {
        if (oldest != null && number % 50 == 0) {
            redefine(0);
            redefine(0);
        }
    }

    static void swap(int number) throws Exception {
        redefine(number);
        Object[] result = (Object[]) TEMPLATE.getMethod("run", int.class).invoke(null, number);
        if (!result[0].equals("text " + digits(number))) {
            throw new AssertionError("swap " + number + " gave " + result[0]);
        }
        oldest = oldest == null ? (Throwable) result[2] : oldest;
    }

    static void lockDeeply(Object lock, int depth) {
        synchronized (lock) {
            if (depth > 0) {
                lockDeeply(lock, depth - 1);
            }
        }
    }

    static void churn(String kind, int number) throws Throwable {
        switch (kind) {
            case "swaps" -> swap(number);
            case "loaders" -> {
                Class<?> copy = new Loader().define(number);
                MethodHandles.publicLookup().findStatic(copy, "run", MethodType.methodType(Object.class, int.class)).invoke(number);
                copy.arrayType();
            }
            case "hidden" -> MethodHandles.lookup().defineHiddenClass(numbered("0000000", number), true);
            case "proxies" -> Proxy.newProxyInstance(new Loader(), new Class<?>[] {Runnable.class}, (self, method, given) -> null);
            case "missing" -> Class.forName(Object.class.getModule(), TEMPLATE.getName() + number);
            case "strings" -> (TEMPLATE.getName() + number).intern();
            case "monitors" -> lockDeeply(new byte[1000], 130);
            case "threads" -> {
                Thread thread = new Thread(Throwable::new);
                thread.start();
                thread.join();
            }
            default -> throw new IllegalArgumentException(kind);
        }
    }

    static long kibibytes() throws IOException {
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        return heap / 1024 + Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("RssAnon"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void main(String[] arguments) throws Throwable {
        int count = Integer.parseInt(arguments[1]);
        long[] sizes = {kibibytes(), 0, 0, 0};
        for (int number = 1; number <= 3 * count; number++) {
            churn(arguments[0], number);
            if (number % 500 == 0) {
                System.gc();
                sizes[(number + count - 1) / count] = kibibytes();
            }
        }
        // Warming up may take a step of a huge page in one round; a leak shows in each.
        long growth = Math.min(sizes[2] - sizes[1], sizes[3] - sizes[2]);
        System.err.println(growth + " KiB");
        System.out.println(growth < 1000 ? "level" : "grows");
        if (oldest != null) {
            System.out.println("the first trace still has line " + oldest.getStackTrace()[0].getLineNumber());
        }
    }
}
