import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import kit.Frames;
import world.Calls;
import world.Case;
import world.Outcome;

/**
 * RunMethods FIRST_SEED COUNT: runs the classes that WriteMethods made, and prints for each a digest of
 * its results and those of its frames.
 */
public class RunMethods {
    static byte[] classFile(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void exercise(long seed) throws ReflectiveOperationException {
        Frames.start(name -> name.startsWith("Case") ? classFile(name) : null, Outcome::summary);
        Calls.start(seed);
        Calls.finish((Case) Class.forName("Case" + seed).getConstructor().newInstance());
        System.out.println(seed + ": " + Outcome.digest + " " + Frames.digests() + " " + Outcome.nullMessages);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        long first = Long.parseLong(arguments[0]);
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            exercise(seed);
        }
        System.err.println(Frames.compiledCount + " compiled frames seen");
    }
}
