package kit;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.function.Consumer;
import org.objectweb.asm.Opcodes;

/** An agent that redefines classes in every way. With an argument, in the ways that only Vitro allows. */
public class Swaps implements Opcodes {
    static final String OBJECT = "java/lang/Object";
    static final String TEXT = "()Ljava/lang/Object;";
    static Instrumentation instrumentation;
    static Runnable meanwhile = () -> {};

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void pause() {
        meanwhile.run();
    }

    static Maker filled(Maker maker, String text) {
        return maker.field(0, "first", "I").field(0, "second", "J")
                .method(ACC_STATIC, "word" + TEXT, "ldc " + text + ", areturn")
                .run("invokestatic kit/Swaps.pause()V, ldc " + text + ", invokestatic T.word" + TEXT
                        + ", invokestatic java/util/List.of(Ljava/lang/Object;Ljava/lang/Object;)Ljava/util/List; interface, areturn");
    }

    static Maker version(String text) {
        return filled(new Maker("T"), text);
    }

    static String swap(Loader loader, Maker... versions) {
        try {
            ClassDefinition[] definitions = new ClassDefinition[versions.length];
            for (int i = 0; i < versions.length; i++) {
                definitions[i] = new ClassDefinition(loader.loadClass(i == 0 ? "T" : "U"), versions[i].toByteArray());
            }
            instrumentation.redefineClasses(definitions);
            return "swapped";
        } catch (Throwable refusal) {
            return refusal.toString();
        }
    }

    static void attempt(String label, Maker... versions) {
        Loader loader = new Loader(version("old"), new Maker("U"));
        System.out.println(label + ": " + swap(loader, versions) + ", " + loader.run("T"));
    }

    static void attempt(String label, Consumer<Maker> change) {
        attempt(label, version("new").with(change));
    }

    static void refusals() {
        attempt("code", version("new"));
        attempt("name", filled(new Maker("V"), "new"));
        attempt("superclass", filled(new Maker("T", "java/lang/Number"), "new"));
        attempt("interface", filled(new Maker("T", OBJECT, "java/lang/Cloneable"), "new"));
        attempt("modifiers", filled(new Maker(V11, ACC_PUBLIC | ACC_FINAL, "T", OBJECT), "new"));
        attempt("older version", filled(new Maker(V1_8, ACC_PUBLIC, "T", OBJECT), "new"));
        attempt("future version", filled(new Maker(99, ACC_PUBLIC, "T", OBJECT), "new"));
        attempt("field first", filled(new Maker("T").field(0, "third", "I"), "new"));
        attempt("field last", maker -> maker.field(ACC_STATIC, "third", "I"));
        attempt("nest", maker -> maker.visitNestMember("U"));
        attempt("duplicate method", maker -> maker.method(ACC_STATIC, "word" + TEXT, "aconst_null, areturn"));
        attempt("unverifiable", new Maker("T").field(0, "first", "I").field(0, "second", "J").run("iconst_1, areturn")
                .method(ACC_STATIC, "word" + TEXT, "aconst_null, areturn"));
        attempt("method's modifiers", new Maker("T").field(0, "first", "I").field(0, "second", "J").run("ldc new, areturn")
                .method(ACC_STATIC | ACC_PUBLIC, "word" + TEXT, "aconst_null, areturn"));
        attempt("all or nothing", version("new"), new Maker("U").field(0, "added", "I"));
    }

    static void whileRunning() throws Exception {
        Loader loader = new Loader(version("old"));
        System.out.println(Arrays.toString(loader.loadClass("T").getAnnotations()));
        meanwhile = () -> swap(loader, version("new").with(maker -> maker.visitAnnotation("Ljava/lang/Deprecated;", true).visitEnd()));
        System.out.println("in the old frame: " + loader.run("T"));
        meanwhile = System::gc;
        System.out.println("afterwards: " + loader.run("T") + " " + Arrays.toString(loader.loadClass("T").getAnnotations()));
    }

    static void additions() throws Exception {
        Loader loader = new Loader(version("old"));
        System.out.println(loader.loadClass("T").getDeclaredMethods().length);
        for (String name : new String[] {"lambda$0", "lambda$1"}) {
            Maker maker = new Maker("T").field(0, "first", "I").field(0, "second", "J")
                    .method(ACC_STATIC, "word" + TEXT, "aconst_null, areturn").run("invokestatic T." + name + TEXT + ", areturn")
                    .method(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name + TEXT, "ldc " + name + ", areturn");
            System.out.println(swap(loader, maker) + ", " + loader.run("T") + ", " + loader.loadClass("T").getDeclaredMethods().length);
        }
        attempt("virtual method", maker -> maker.method(ACC_PUBLIC, "more()V", "return"));
        attempt("method removed", new Maker("T").field(0, "first", "I").field(0, "second", "J").run("ldc new, areturn"));
    }

    /** As Groovy and older Kotlin compile a lambda. */
    static Maker lambdaClass(int number, String text) {
        return new Maker("T$make$" + number).with(maker -> {
            maker.visitSource("T.kt", null);
            maker.visitOuterClass("T", null, null);
        }).run("ldc " + text + ", areturn");
    }

    static void lambdaClasses(String first, String second) throws Exception {
        Loader loader = new Loader(lambdaClass(1, "double"), lambdaClass(2, "square"));
        System.out.print(loader.run("T$make$1") + ", " + loader.run("T$make$2") + "; ");
        try {
            instrumentation.redefineClasses(
                    new ClassDefinition(loader.loadClass("T$make$1"), lambdaClass(1, first).toByteArray()),
                    new ClassDefinition(loader.loadClass("T$make$2"), lambdaClass(2, second).toByteArray()));
        } catch (UnsupportedOperationException renumbered) {
            System.out.print("refused; ");
        }
        System.out.println(loader.run("T$make$1") + ", " + loader.run("T$make$2"));
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            additions();
            lambdaClasses("triple", "square");
            lambdaClasses("added", "double");
            return;
        }
        refusals();
        instrumentation.retransformClasses(Arrays.stream(instrumentation.getAllLoadedClasses())
                .filter(instrumentation::isModifiableClass).toArray(Class[]::new));
        whileRunning();
    }
}
