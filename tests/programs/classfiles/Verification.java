// collect-every: 3000
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Each piece of code is judged by type checking, by inference, and by one after the other. */
public class Verification implements Opcodes {
    static final String OBJECT = "java/lang/Object";

    static final String[] STATIC_CODE = {
        "iconst_1, fconst_1, iadd, aconst_null, areturn",
        "pop, aconst_null, areturn",
        "limits 1 0, iconst_1, iconst_1, aconst_null, areturn",
        "limits 2 1, lconst_0, lstore 0, aconst_null, areturn",
        "aload 1, areturn",
        "iconst_1, istore 1, aload 1, areturn",
        "iconst_0, istore 7, lconst_1, lstore 1, iconst_1, istore 2, lload 1, aconst_null, areturn",
        "iconst_0, istore 7, lconst_1, lstore 1, lconst_1, lstore 0, iload 2, aconst_null, areturn",
        "fconst_1, fstore 1, iinc 1 1, aconst_null, areturn",
        "lconst_1, pop, aconst_null, areturn",
        "lconst_1, iconst_1, swap, aconst_null, areturn",
        "lconst_1, iconst_1, dup2, aconst_null, areturn",
        "lconst_1, iconst_1, dup_x2, pop, pop2, dconst_1, dup2_x1, pop2, pop, lconst_0, dup2_x2, aconst_null, areturn",
        "aconst_null",
        "iconst_1, ireturn",
        "return",
        "byte 255",
        "byte 196, byte 0, byte 0, byte 0",
        "aconst_null, areturn, byte 17",
        "byte 167, byte 0, byte 2, aconst_null, areturn",
        "byte 18, byte 1, areturn",
        "byte 178, byte 127, byte 0, areturn",
        "iconst_1, newarray 3, areturn",
        "iconst_1, newarray 10, iconst_0, laload, aconst_null, areturn",
        "iconst_1, newarray 4, iconst_0, baload, aconst_null, areturn",
        "iconst_1, newarray 10, iconst_0, aaload, areturn",
        "aconst_null, iconst_0, aaload, iconst_0, daload, aconst_null, areturn",
        "ldc text, arraylength, aconst_null, areturn",
        "iconst_1, anewarray " + "[".repeat(255) + "I, areturn",
        "iconst_1, iconst_1, multianewarray [I 2, areturn",
        "new [I, areturn",
        "ldc text, athrow",
        "ldc text, getfield java/lang/Integer.value I, aconst_null, areturn",
        "ldc text, putstatic T.number Ljava/lang/Number;, aconst_null, areturn",
        "ldc text, putstatic T.list Ljava/util/List;, aconst_null, areturn",
        "iconst_1, newarray 10, putstatic T.list Ljava/util/List;, aconst_null, areturn",
        "iconst_1, newarray 10, putstatic T.copy Ljava/lang/Cloneable;, aconst_null, areturn",
        "iconst_1, newarray 10, putstatic T.all [Ljava/lang/Object;, aconst_null, areturn",
        "iconst_1, anewarray [I, putstatic T.all [Ljava/lang/Object;, aconst_null, areturn",
        "iconst_1, newarray 8, putstatic T.flags [Z, aconst_null, areturn",
        "ldc text, invokevirtual java/lang/Integer.intValue()I, aconst_null, areturn",
        "ldc text, invokestatic Absent.take(LAbsent;)V, aconst_null, areturn",
        "ldc text, invokevirtual java/lang/Object.clone()Ljava/lang/Object;, areturn",
        "iconst_1, newarray 10, invokevirtual java/lang/Object.clone()Ljava/lang/Object;, areturn",
        "ldc text, invokespecial java/lang/String.length()I, aconst_null, areturn",
        "ldc text, invokespecial java/lang/Object.hashCode()I, aconst_null, areturn",
        "new T, invokevirtual T.<init>()V, aconst_null, areturn",
        "new T, areturn",
        "new T, dup, invokespecial java/lang/Object.<init>()V, areturn",
        "new T, dup, dup, invokespecial T.<init>()V, invokespecial T.<init>()V, areturn",
        "new T, dup, astore 1, invokespecial T.<init>()V, aload 1, areturn",
        "new T, checkcast T, areturn",
        "iconst_1, ifeq end, iconst_1, end:, frame, aconst_null, areturn",
        "iconst_1, istore 0, top:, frame int, fconst_1, fstore 0, goto top",
        "fconst_1, iconst_1, ifeq end, pop, iconst_1, end:, frame | float, aconst_null, areturn",
        "iconst_1, ifeq end, end:, aconst_null, areturn",
        "aconst_null, areturn, iconst_1, areturn",
        "catch from to to java/lang/String, from:, aconst_null, to:, frame | java/lang/Object, areturn",
        "catch from to handler, iconst_1, istore 0, from:, fconst_1, fstore 0, aconst_null, areturn, to:, handler:,"
                + " frame int | java/lang/Throwable, iload 0, pop, areturn",
        "catch from to handler, iconst_1, istore 0, fconst_1, from:, fstore 0, to:, aconst_null, areturn, handler:,"
                + " frame int | java/lang/Throwable, iload 0, pop, areturn",
        "jsr sub, aconst_null, areturn, sub:, astore 1, ret 1",
        "jsr sub, aconst_null, areturn, sub:, astore 1, aload 1, areturn",
        "jsr sub, aconst_null, areturn, sub:, astore 1, jsr sub, ret 1",
        "iconst_1, istore 1, ret 1",
        "goto call, sub:, astore 1, ret 1, call:, jsr sub",
        "iconst_1, istore 0, jsr sub, iload 0, pop, ldc text, astore 0, jsr sub, aload 0, areturn, sub:, astore 1, ret 1",
        "ldc text, astore 0, jsr sub, aload 0, areturn, sub:, astore 1, iconst_1, istore 0, ret 1",
    };

    static final String[] CONSTRUCTORS = {
        "return",
        "aload 0, invokespecial java/lang/String.<init>()V, return",
        "aload 0, invokevirtual java/lang/Object.hashCode()I, return",
        "aload 0, iconst_1, putfield T.own I, aload 0, invokespecial java/lang/Object.<init>()V, return",
        "aload 0, iconst_1, putfield T.other I, aload 0, invokespecial java/lang/Object.<init>()V, return",
        "aload 0, getfield T.own I, aload 0, invokespecial java/lang/Object.<init>()V, return",
        "iconst_1, ifeq end, aload 0, invokespecial java/lang/Object.<init>()V, end:, frame top, return",
        "catch from to handler, from:, aload 0, invokespecial java/lang/Object.<init>()V, to:, return, handler:,"
                + " frame top | java/lang/Throwable, return",
    };

    /** What a subclass of ClassLoader may do with its superclass's protected members. */
    static final String[] PROTECTED = {
        "aconst_null, checkcast java/lang/ClassLoader, invokevirtual java/lang/ClassLoader.getPackages()[Ljava/lang/Package;, areturn",
        "aconst_null, checkcast T, invokevirtual java/lang/ClassLoader.getPackages()[Ljava/lang/Package;, areturn",
        "new java/lang/ClassLoader, dup, invokespecial java/lang/ClassLoader.<init>()V, areturn",
    };

    static void judge(String superName, int access, String signature, String code) {
        System.out.println(code.length() > 200 ? code.substring(0, 20) : code);
        for (int version : new int[] {V11, V1_6, V1_5}) {
            String written = version == V1_5 ? code.replaceAll("frame[^,]*,", "") : code;
            Loader loader = new Loader(new Maker(version, ACC_PUBLIC, "T", superName).field(0, "own", "I").method(access, signature, written));
            List<String> asked = new ArrayList<>();
            loader.onRequest = asked::add;
            String fate = loader.link("T");
            System.out.println("  " + version + " " + (version == V11 ? asked + " " : "") + fate.replaceAll("\n *", " "));
        }
    }

    public static void main(String[] arguments) {
        for (String code : STATIC_CODE) {
            judge(OBJECT, ACC_STATIC, "run()Ljava/lang/Object;", code);
        }
        for (String code : CONSTRUCTORS) {
            judge(OBJECT, 0, "<init>()V", code);
        }
        for (String code : PROTECTED) {
            judge("java/lang/ClassLoader", ACC_STATIC, "run()Ljava/lang/Object;", code);
        }
    }
}
