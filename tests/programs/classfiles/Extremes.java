// collect-every: 20000
// modes: interpreted
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Classes at the format's limits, over which a naive analysis, and often HotSpot, takes minutes or years. */
public class Extremes implements Opcodes {
    static final String FINISH = "invokestatic java/lang/System.gc()V, ldc done, areturn";

    static String times(int count, IntFunction<String> code) {
        return IntStream.range(0, count).mapToObj(code).collect(Collectors.joining(",", ",", ","));
    }

    static void run(String label, Loader loader) {
        System.out.println(label + ": " + loader.run("T").lines().findFirst().get());
    }

    static void run(String label, int version, String code) {
        run(label, new Loader(new Maker(version, ACC_PUBLIC, "T", "java/lang/Object").run(code)));
    }

    static void handlers(int version) {
        String frame = version >= V1_7 ? "frame | java/lang/Throwable," : "";
        run("nested handlers, version " + version, version,
                times(10_000, i -> "catch in" + i + " out" + i + " handler" + i)
                + times(10_000, i -> "in" + i + ":, iconst_0, istore 0") + times(10_000, i -> "nop, out" + (9_999 - i) + ":")
                + FINISH + times(10_000, i -> "handler" + i + ":," + frame + "athrow"));
        run("a slot that keeps changing under them, version " + version, version,
                times(60_000, i -> "catch in" + i % 10_000 + " out handler")
                + times(10_000, i -> "in" + i + ":, iconst_0, istore 0, fconst_0, fstore 0")
                + "out:," + FINISH + ", handler:," + frame + "athrow");
    }

    static void loops() {
        run("a chain of backward jumps", V1_4, "goto at10000, at0:," + FINISH
                + times(10_000, i -> "at" + (i + 1) + ":, goto at" + i));
        run("each way round a loop spoils one slot", V1_4, "limits 1 1000" + times(1000, i -> "iconst_0, istore " + i)
                + "loop:" + times(1000, i -> "iconst_0, ifne spoil" + i) + FINISH
                + times(1000, i -> "spoil" + i + ":, fconst_0, fstore " + i + ", goto loop"));
        run("each pass spoils one slot", V1_4, "limits 1 2500" + times(2500, i -> "aconst_null, astore " + i)
                + "loop:" + times(2499, i -> "aload " + (i + 1) + ", astore " + i + ", iconst_0, ifne loop")
                + "ldc text, astore 2499, goto loop");
    }

    static void lattice() {
        Loader loader = new Loader(Maker.anInterface("A0"), Maker.anInterface("B0"));
        for (int i = 1; i <= 50; i++) {
            String[] above = {"A" + (i - 1), "B" + (i - 1)};
            loader.add(Maker.anInterface("A" + i, above), Maker.anInterface("B" + i, above));
        }
        run("a field beyond a lattice of interfaces", loader.add(
                new Maker("Base").field(ACC_STATIC, "field", "Ljava/lang/Object;"),
                new Maker("T", "Base", "A50").run("getstatic T.field Ljava/lang/Object;, areturn")));
    }

    static Maker manyMethods(Maker maker) {
        IntStream.range(0, 60_000).forEach(i -> maker.method(ACC_PUBLIC | ACC_NATIVE, "m" + i + "()V", null));
        return maker;
    }

    public static void main(String[] arguments) {
        handlers(V1_4);
        handlers(V11);
        loops();
        lattice();
        run("60,000 overrides", new Loader(manyMethods(new Maker("Base")), manyMethods(new Maker("T", "Base")).run(FINISH)));
    }
}
