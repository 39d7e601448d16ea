// collect-every: 3000
import java.lang.invoke.MethodHandles;
import java.util.function.Supplier;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import kit.Loader;
import kit.Maker;

/** Classes that were not compiled together: each LinkageError, at its first use and at its second. */
public class Linkage implements Opcodes {
    static final String OBJECT = "java/lang/Object";
    static final String NULL_RESULT = ", aconst_null, areturn";

    static void link(String label, Maker... classes) {
        Loader loader = new Loader(classes);
        System.out.println(label + ": " + loader.link(classes[0].name.replace('/', '.')));
    }

    static void run(String code, Maker... others) {
        run(new Maker("T"), code, others);
    }

    static void run(Maker main, String code, Maker... others) {
        Loader loader = new Loader(others).add(main.run(code + NULL_RESULT));
        System.out.println(code + "\n  " + loader.run("T") + "\n  " + loader.run("T"));
    }

    static Maker withAccess(int access, String name) {
        return new Maker(V17, access, name, OBJECT);
    }

    static String instance(String name) {
        return "new " + name + ", dup, invokespecial " + name + ".<init>()V, ";
    }

    static void supertypes() {
        link("missing", new Maker("T", "Absent"));
        link("circular", new Maker("T", "U"), new Maker("U", "T"));
        link("circular interfaces", Maker.anInterface("T", "U"), Maker.anInterface("U", "T"));
        link("interface as class", new Maker("T", "java/lang/Runnable"));
        link("class as interface", new Maker("T", OBJECT, "java/lang/Number"));
        link("final", new Maker("T", "java/lang/String"));
        link("final method", new Maker("T").method(ACC_PUBLIC, "notify()V", "return"));
        link("final method out of reach", new Maker("T", "p/U").method(0, "m()V", "return"),
                new Maker("p/U").method(ACC_FINAL, "m()V", "return"));
        link("hidden class", new Maker("T", "p/U"), withAccess(ACC_ABSTRACT, "p/U"));
        link("hidden interface", new Maker("T", OBJECT, "p/U"), withAccess(ACC_INTERFACE | ACC_ABSTRACT, "p/U"));
        link("unexported class", new Maker("T", "sun/net/www/MessageHeader"));
        link("unexported interface", new Maker("T", OBJECT, "sun/nio/ch/Interruptible"));
        link("reflection's own", new Maker("T", "jdk/internal/reflect/MethodAccessorImpl"));
        System.out.println("twice: " + new Loader(new Maker("T")) {
            String defineAgain() {
                byte[] file = new Maker("T").toByteArray();
                try {
                    return link("T") + defineClass("T", file, 0, file.length);
                } catch (LinkageError refusal) {
                    return describe(refusal);
                }
            }
        }.defineAgain());
        link("prohibited", new Maker("java/lang/T"));
        link("permitted", new Maker("T", "U"), withAccess(ACC_PUBLIC, "U").with(c -> c.visitPermittedSubclass("T")));
        link("sealed class", new Maker("T", "U"), withAccess(ACC_PUBLIC, "U").with(c -> c.visitPermittedSubclass("V")));
        link("sealed before its time", new Maker("T", "U"), new Maker("U").with(c -> c.visitPermittedSubclass("V")));
        link("permitted but not public", new Maker(V17, 0, "T", "p/U"),
                withAccess(ACC_PUBLIC, "p/U").with(c -> c.visitPermittedSubclass("T")));
        link("sealed interface", new Maker("T", OBJECT, "java/lang/constant/ConstantDesc"));
        link("extending a sealed interface", Maker.anInterface("T", "java/lang/constant/ConstantDesc"));
    }

    static void members() {
        Maker holder = new Maker("p/U").constructor(OBJECT)
                .field(ACC_PUBLIC, "plain", "I").field(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "fixed", "I")
                .field(ACC_PRIVATE | ACC_STATIC, "secret", "I").field(ACC_PROTECTED | ACC_STATIC, "family", "I")
                .method(ACC_PUBLIC, "plain()V", "return").method(ACC_STATIC, "local()V", "return")
                .method(ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, "unbound(I[J)V", null).method(ACC_PROTECTED, "family()V", "return");
        for (String code : new String[] {
            "getstatic p/U.absent I", "getstatic p/U.plain I", "aconst_null, getfield p/U.fixed I",
            "iconst_1, putstatic p/U.fixed I", "getstatic p/U.secret I", "getstatic p/U.family I",
            "iconst_1, aconst_null, invokestatic p/U.absent(I[Ljava/lang/String;)J",
            "invokestatic p/U.plain()V", "invokestatic p/U.local()V", "aconst_null, invokevirtual p/U.family()V",
            "aconst_null, iconst_1, aconst_null, invokevirtual p/U.unbound(I[J)V",
            "iconst_1, aconst_null, invokestatic p/U.unbound(I[J)V", "aconst_null, invokeinterface p/U.plain()V",
            "aconst_null, invokevirtual java/lang/Runnable.run()V", "invokestatic java/util/List.of()Ljava/util/List;",
            "new p/U, iconst_1, invokespecial p/U.<init>(I)V", "new java/lang/Number", "new java/lang/Runnable", "new Absent",
            "iconst_1, anewarray [LAbsent;", "ldc text, checkcast java/lang/AbstractStringBuilder",
            "aconst_null, checkcast Absent", "iconst_1, anewarray [Ljava/lang/AbstractStringBuilder;",
            "new sun/net/www/MessageHeader", "ldc text, invokeinterface java/lang/Runnable.run()V",
            "ldc text, invokeinterface java/lang/Runnable.hashCode()I",
            "ldc text, invokeinterface java/lang/CharSequence.clone()Ljava/lang/Object;",
        }) {
            run(code, holder);
        }
        run(new Maker("T", "p/U"), "getstatic p/U.family I", holder);
        run(new Maker("T", "p/U"), "aconst_null, invokevirtual V.family()V", holder, new Maker("V", "p/U"));
        run(new Maker("T").field(ACC_STATIC | ACC_FINAL, "own", "I"), "iconst_1, putstatic T.own I");
        run("new U", new Maker("U").method(ACC_STATIC, "<clinit>()V", "iconst_1, iconst_0, idiv, return"));
    }

    static void selection() {
        String call = instance("C") + "invokeinterface I.m()V";
        Maker declares = Maker.anInterface("I").method(ACC_PUBLIC | ACC_ABSTRACT, "m()V", null);
        Maker first = Maker.anInterface("J", "I").method(ACC_PUBLIC, "m()V", "return");
        run(call, declares, new Maker("C", OBJECT, "I").constructor(OBJECT));
        run(call, declares, new Maker("C", OBJECT, "I").constructor(OBJECT).method(0, "m()V", "return"));
        run(call, declares, first, new Maker("C", OBJECT, "J").constructor(OBJECT).method(ACC_PRIVATE, "m()V", "aconst_null, athrow"));
        run(instance("C") + "invokevirtual C.m()V", Maker.anInterface("J").method(ACC_PUBLIC, "m()V", "return"),
                Maker.anInterface("K").method(ACC_PUBLIC, "m()V", "return"), new Maker("C", OBJECT, "J", "K").constructor(OBJECT));
        Maker base = withAccess(ACC_PUBLIC | ACC_ABSTRACT, "B").constructor(OBJECT).method(ACC_PUBLIC | ACC_ABSTRACT, "m()V", null);
        run(instance("C") + "invokevirtual B.m()V", base, new Maker("C", "B").constructor("B"));
        run(new Maker("T", "B").constructor("B"), instance("T") + "invokespecial B.m()V", base);
    }

    static void nests() {
        String peek = "getstatic U.secret I";
        Supplier<Maker> keeper = () -> new Maker("U").field(ACC_PRIVATE | ACC_STATIC, "secret", "I");
        run(new Maker("T").with(c -> c.visitNestHost("U")), peek, keeper.get().with(c -> c.visitNestMember("T")));
        run(new Maker("T").with(c -> c.visitNestHost("U")), peek, keeper.get());
        run(new Maker("T").with(c -> c.visitNestHost("Absent")), peek, keeper.get().with(c -> c.visitNestHost("T")));
        run(new Maker("T").with(c -> c.visitNestHost("p/V")), peek, keeper.get(), new Maker("p/V").with(c -> c.visitNestMember("T")));
        run(new Maker(V10, ACC_PUBLIC, "T", OBJECT).with(c -> c.visitNestHost("U")), peek, keeper.get().with(c -> c.visitNestMember("T")));
    }

    /** Both loaders have a class named Shared. */
    static void constraints() {
        Maker shared = new Maker("Shared");
        Maker api = new Maker("Api").constructor(OBJECT).field(ACC_PUBLIC | ACC_STATIC, "one", "[LShared;")
                .method(ACC_PUBLIC | ACC_STATIC, "take(ILShared;)V", "return").method(ACC_PUBLIC, "give()LShared;", "aconst_null, areturn");
        Maker service = Maker.anInterface("Service").method(ACC_PUBLIC | ACC_ABSTRACT, "give()LShared;", null);
        Maker[] users = {
            new Maker("T").run("getstatic Api.one [LShared;, areturn"),
            new Maker("T").run("iconst_1, aconst_null, invokestatic Api.take(ILShared;)V" + NULL_RESULT),
            new Maker("T", "Api").method(ACC_PUBLIC, "give()LShared;", "aconst_null, areturn").run("aconst_null, areturn"),
            new Maker("T", OBJECT, "Service").method(ACC_PUBLIC, "give()LShared;", "aconst_null, areturn").run("aconst_null, areturn"),
        };
        for (Maker user : users) {
            for (boolean early : new boolean[] {true, false}) {
                Loader parent = new Loader("parent", null).add(shared, api, service);
                Loader child = new Loader("child", parent).add(shared, user);
                System.out.println(parent.link("Shared") + " " + (early ? child.link("Shared") : "") + " " + child.run("T"));
                System.out.println("  " + child.link("Shared"));
            }
        }
    }

    public static int bootstraps;

    public static Object count(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        bootstraps++;
        return switch (name) {
            case "fails" -> throw new IllegalStateException("no constant");
            case "none" -> null;
            default -> arguments[0];
        };
    }

    static void dynamicConstants() {
        Handle count = new Handle(H_INVOKESTATIC, "Linkage", "count",
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", false);
        ConstantDynamic wide = new ConstantDynamic("first", "J", count, 1L << 40);
        for (ConstantDynamic constant : new ConstantDynamic[] {
            wide, new ConstantDynamic("first", "Ljava/lang/Object;", count, wide),
            new ConstantDynamic("first", "F", count, 1.5f), new ConstantDynamic("none", "Ljava/lang/String;", count),
             new ConstantDynamic("fails", "I", count),
            new ConstantDynamic("first", "Ljava/lang/String;", count, 1), new ConstantDynamic("first", "LAbsent;", count, 1),
        }) {
            Maker maker = new Maker("T");
            MethodVisitor method = maker.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()" + constant.getDescriptor().replace("LAbsent;", "Ljava/lang/Object;"), null, null);
            method.visitLdcInsn(constant);
            method.visitInsn(Type.getType(constant.getDescriptor()).getOpcode(IRETURN));
            method.visitMaxs(2, 0);
            Loader loader = new Loader(maker);
            System.out.println(constant.getName() + " " + constant.getDescriptor() + ": " + loader.run("T") + "\n  " + loader.run("T") + " after " + bootstraps);
        }
    }

    public static void main(String[] arguments) {
        supertypes();
        members();
        selection();
        nests();
        constraints();
        dynamicConstants();
    }
}
