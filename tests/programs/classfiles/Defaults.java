// collect-every: 20000
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Each way of calling a method that a class inherits from two interfaces, in each way of inheriting it. */
public class Defaults implements Opcodes {
    static final String OBJECT = "java/lang/Object";
    static final String METHOD = "m()Ljava/lang/Object;";

    interface Call {
        Object call() throws Throwable;
    }

    static Maker declaring(String name, boolean concrete, String... above) {
        return Maker.anInterface(name, above)
                .method(ACC_PUBLIC | (concrete ? 0 : ACC_ABSTRACT), METHOD, concrete ? "ldc " + name + ", areturn" : null);
    }

    static Maker implementing(String name, String superName, String... interfaces) {
        return new Maker(name, superName, interfaces).constructor(superName);
    }

    /** Without an error's message, in which HotSpot also lists methods that are no candidates. */
    static void show(String label, Call call) {
        String outcome;
        try {
            outcome = call.call().toString();
        } catch (Throwable thrown) {
            outcome = (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown).toString();
        }
        System.out.println("  " + label + ": " + outcome.split(":")[0]);
    }

    /** The classes must include C, which inherits from I. */
    static void calls(String label, Maker... classes) throws Exception {
        System.out.println(label);
        String make = "new D, dup, invokespecial D.<init>()V, ";
        Loader loader = new Loader(classes).add(
                implementing("D", "C").method(ACC_PUBLIC, "above()Ljava/lang/Object;", "aload 0, invokespecial C." + METHOD + ", areturn"),
                new Maker("Interface").run(make + "invokeinterface I." + METHOD + ", areturn"),
                new Maker("Virtual").run(make + "invokevirtual C." + METHOD + ", areturn"),
                new Maker("Special").run(make + "invokevirtual D.above()Ljava/lang/Object;, areturn"));
        for (String caller : new String[] {"Interface", "Virtual", "Special"}) {
            show(caller, () -> loader.run(caller));
        }
        Object receiver = loader.loadClass("D").getConstructor().newInstance();
        show("reflection", () -> loader.loadClass("I").getMethod("m").invoke(receiver));
        for (String owner : new String[] {"I", "C"}) {
            show("handle of " + owner, () -> MethodHandles.publicLookup()
                    .findVirtual(loader.loadClass(owner), "m", MethodType.methodType(Object.class)).invoke(receiver));
        }
    }

    public static void main(String[] arguments) throws Exception {
        calls("two defaults", declaring("I", true), declaring("J", true), implementing("C", OBJECT, "I", "J"));
        calls("three defaults", declaring("I", true), declaring("J", true), declaring("K", true), implementing("C", OBJECT, "K", "I", "J"));
        calls("a default and an abstract one", declaring("I", false), declaring("J", true), implementing("C", OBJECT, "I", "J"));
        calls("two abstract ones", declaring("I", false), declaring("J", false), implementing("C", OBJECT, "I", "J"));
        calls("two defaults below the named one", declaring("I", false), declaring("J", true, "I"), declaring("K", true, "I"),
                implementing("C", OBJECT, "J", "K"));
        calls("one through the superclass", declaring("I", true), declaring("J", true), implementing("B", OBJECT, "I"), implementing("C", "B", "J"));
        calls("joined in an interface", declaring("I", true), declaring("J", true), Maker.anInterface("K", "I", "J"), implementing("C", OBJECT, "K"));
        calls("a default made abstract again", declaring("I", true), declaring("J", false, "I"), implementing("C", OBJECT, "J"));
    }
}
