import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import kit.Frames;
import world.Case;
import world.Inputs;
import world.Outcome;

/**
 * RunMethods FIRST_SEED COUNT: runs the classes that WriteMethods made, and prints for each a digest of
 * its results and those of its frames.
 */
public class RunMethods {
    /** Each stage is long enough for the traps of the last to have the code compiled again. */
    static final int[] SURPRISES = {0, 0, 0, 0, 0, 3, 3, 10, 10, 30, 30, 0};
    static final int CALLS = 32;
    /** Enough for on-stack replacement. */
    static final int MANY_ROUNDS = 2500;

    static byte[] classFile(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void call(Case made, Inputs inputs, int rounds) {
        inputs.rounds = rounds;
        Outcome.startCall();
        try {
            Outcome.take(made.call(inputs));
        } catch (RuntimeException | Outcome.Enough thrown) {
            Outcome.takeThrown(thrown);
        }
    }

    static void exercise(long seed) throws ReflectiveOperationException {
        Inputs inputs = new Inputs(seed);
        inputs.clear();
        Outcome.startCase();
        Frames.start(name -> name.startsWith("Case") ? classFile(name) : null, Outcome::summary);
        Case made = (Case) Class.forName("Case" + seed).getConstructor().newInstance();
        for (int stage = 0; stage < SURPRISES.length; stage++) {
            inputs.surprises = SURPRISES[stage];
            inputs.renew();
            for (int call = 0; call < CALLS; call++) {
                call(made, inputs, call == 2 && stage == seed % 3 ? MANY_ROUNDS : 2);
            }
        }
        inputs.renew();
        System.out.println(seed + ": " + Outcome.digest + " " + Frames.digests());
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        long first = Long.parseLong(arguments[0]);
        for (long seed = first; seed < first + Long.parseLong(arguments[1]); seed++) {
            exercise(seed);
        }
        System.err.println(Frames.compiledCount + " compiled frames seen");
    }
}
