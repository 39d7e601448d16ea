// collect-every: 7
// hotspot: -Xint
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Objects move while a subroutine runs, and what a slot holds there depends on who called it. */
public class Subroutines implements Opcodes {
    static final String COLLECT = "invokestatic Subroutines.collect()V";

    public static void collect() {
        System.gc();
    }

    public static Object fresh(String text) {
        new StringBuilder("garbage, so that what follows has somewhere to move").toString();
        return new StringBuilder(text);
    }

    static String object(String text) {
        return "ldc " + text + ", invokestatic Subroutines.fresh(Ljava/lang/String;)Ljava/lang/Object;";
    }

    static void run(String label, String code) {
        Loader loader = new Loader(new Maker(V1_4, ACC_PUBLIC, "T", "java/lang/Object").run(code));
        System.out.println(label + ": " + loader.run("T"));
    }

    public static void main(String[] arguments) {
        run("a number for one caller, an object for the other", String.join(",",
                "sipush 12345, istore 0, jsr sub, iload 0, pop", object("kept"), "astore 0, jsr sub, aload 0, areturn",
                "sub:, astore 1", COLLECT, "ret 1"));
        run("the address waits on the stack", String.join(",",
                "dconst_1, dstore 0, jsr sub", object("kept"), "astore 0, jsr sub, aload 0, areturn",
                "sub:", COLLECT, "astore 2, ret 2"));
        run("nested", String.join(",",
                "iconst_5, istore 0, jsr outer", object("kept"), "astore 0, jsr outer, aload 0, areturn",
                "outer:, astore 1, jsr inner", COLLECT, "ret 1",
                "inner:, astore 2", COLLECT, "ret 2"));
        run("returning past the inner one", String.join(",",
                "iconst_5, istore 0, jsr outer", object("kept"), "astore 0, jsr outer, aload 0, areturn",
                "outer:, astore 1, jsr inner, aconst_null, athrow",
                "inner:, pop", COLLECT, "ret 1"));
        run("left by a jump, again and again", String.join(",",
                object("kept"), "astore 0, iconst_3, istore 2",
                "loop:", COLLECT, "jsr sub, aload 0, areturn",
                "sub:, astore 1, iinc 2 -1, iload 2, ifne loop", COLLECT, "ret 1"));
        run("a handler inside", String.join(",",
                "catch from handler handler, fconst_2, fstore 0, jsr sub", object("kept"), "astore 0, jsr sub, aload 0, areturn",
                "sub:, astore 1, from:, aconst_null, athrow, handler:", COLLECT, "pop, ret 1"));
        run("wide slots", String.join(",",
                "limits 4 400, iconst_1, istore 300, iinc 300 1000, jsr sub", object("kept"), "astore 300, jsr sub, aload 300, areturn",
                "sub:, astore 399", COLLECT, "ret 399"));
        run("goto_w over a subroutine, and jsr_w back to it", String.join(",",
                "byte 200, byte 0, byte 0, byte 0, byte 11, astore 1", COLLECT, "ret 1",
                object("kept"), "byte 201, byte 255, byte 255, byte 255, byte 245, areturn"));
        run("an object not yet constructed", String.join(",",
                "new java/lang/StringBuilder, dup, astore 0", COLLECT, object("kept"),
                "checkcast java/lang/CharSequence, invokespecial java/lang/StringBuilder.<init>(Ljava/lang/CharSequence;)V",
                COLLECT, "aload 0, areturn"));
        run("half of a long overwritten", String.join(",",
                "lconst_1, lstore 0", object("kept"), "astore 1", COLLECT, "aload 1, dconst_1, dstore 0", COLLECT, "areturn"));
    }
}
