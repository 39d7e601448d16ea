// collect-every: 20000
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Which method invokevirtual selects where subclasses narrow and widen access, against JVMS 5.4.5 and 5.4.6. */
public class Overriding implements Opcodes {
    static final String METHOD = "m()Ljava/lang/Object;";
    static final int DEPTH = 5;
    static final int[] ACCESSES = {ACC_PUBLIC, ACC_PROTECTED, 0, 0, 0, ACC_PRIVATE};

    /** A class that declares m, or the interface with a default m at the top of the chain. */
    record Level(String name, int access) {}

    /** The chain's method at `lower` can override that at `upper`. */
    static boolean overrides(List<Level> chain, int lower, int upper) {
        Level one = chain.get(lower), other = chain.get(upper);
        if (one.access == ACC_PRIVATE || other.access == ACC_PRIVATE) {
            return false;
        }
        boolean holds = other.access != 0 || one.name.charAt(0) == other.name.charAt(0);
        for (int between = upper + 1; between < lower; between++) {
            holds |= overrides(chain, lower, between) && overrides(chain, between, upper);
        }
        return holds;
    }

    static String selected(List<Level> chain, int resolved) {
        int level = chain.size() - 1;
        while (level > resolved && !overrides(chain, level, resolved)) {
            level--;
        }
        return chain.get(level).name;
    }

    static Maker calling(String name, String superName, String receiver, String... interfaces) {
        return new Maker(name, superName, interfaces).constructor(superName)
                .run("new " + receiver + ", dup, invokespecial " + receiver + ".<init>()V, invokevirtual " + name + "." + METHOD + ", areturn");
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        int calls = 0;
        for (int round = 0; round < 150; round++) {
            List<Level> chain = new ArrayList<>(List.of(new Level("p/I", ACC_PUBLIC)));
            for (int i = 1; i < DEPTH; i++) {
                chain.add(new Level((random.nextBoolean() ? "p/C" : "q/C") + i, ACCESSES[random.nextInt(ACCESSES.length)]));
            }
            String last = chain.get(DEPTH - 1).name;
            List<String> callers = new ArrayList<>(List.of("p/C0"));
            Loader loader = new Loader(Maker.anInterface("p/I").method(ACC_PUBLIC, METHOD, "ldc p/I, areturn"),
                    calling("p/C0", "java/lang/Object", last, "p/I"));
            for (Level level : chain.subList(1, DEPTH)) {
                loader.add(calling(level.name, callers.get(callers.size() - 1), last).method(level.access, METHOD, "ldc " + level.name + ", areturn"));
                callers.add(level.name);
            }
            for (int i = 0; i < DEPTH; i++) {
                for (int again = 0; again < 2; again++, calls++) { // under -Xcomp the second call is compiled
                    String outcome = loader.run(callers.get(i).replace('/', '.'));
                    if (!outcome.equals("gave " + selected(chain, i))) {
                        System.out.println(chain + " from " + callers.get(i) + " " + outcome);
                    }
                }
            }
        }
        System.out.println(calls + " calls");
    }
}
