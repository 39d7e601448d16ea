import static support.Show.effect;
import static support.Show.value;

import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** What a NullPointerException says, with the names of variables and without. */
public class NullMessages implements Opcodes {
    static NullMessages nobody;
    static int one = 1;
    NullMessages next;
    long wide;
    int[] numbers = {0, 1};
    Object[][][][][][][] deep = new Object[2][2][2][2][2][2][];

    static <T> T nothing() {
        return null;
    }

    NullMessages find(String text, StringBuilder builder, Object[] all, List<String> list, long limit) {
        return null;
    }

    void named(NullMessages other, double[] doubles, boolean[] flags, RuntimeException failure) {
        value("field", () -> other.wide);
        effect("wide field", () -> next.wide = 1);
        value("static", () -> nobody.next);
        value("length", () -> doubles.length);
        value("load", () -> flags[0]);
        effect("store", () -> doubles[0] = 1);
        effect("throw", () -> { throw failure; });
        effect("lock", () -> { synchronized (other) { one++; } });
        value("call", () -> other.find("", null, null, null, 1));
        value("result", () -> find("", null, null, null, 1).wide);
        value("cast", () -> NullMessages.<String>nothing().length());
        value("unboxing", () -> NullMessages.<Integer>nothing() + 1);
        value("interface", () -> NullMessages.<Supplier<?>>nothing().get());
        value("indexes", () -> deep[one][numbers[1]][hashCode() & 1][numbers.length - 1][0][1][0]);
        value("index from a call", () -> deep[0][0][0][0][0]["a".length()].length);
        value("new array", () -> (new String[300])[200].hashCode());
        value("new object", () -> new NullMessages().next.next);
        value("either", () -> (one > 0 ? other : nobody).wide);
        value("constant", () -> ((Object) null).toString());
        value("array clone", () -> flags.clone());
        value("made", () -> { throw new NullPointerException(); });
        value("reflected", () -> NullMessages.class.getDeclaredField("wide").get(null));
        NullMessages chain = new NullMessages();
        for (int i = 0; i < 6; i++) {
            NullMessages head = new NullMessages();
            head.next = chain;
            chain = head;
        }
        NullMessages first = chain;
        value("long chain", () -> first.next.next.next.next.next.next.next.next);
    }

    static void unnamed(String code) {
        Maker maker = new Maker(V1_5, ACC_PUBLIC, "T", "java/lang/Object").constructor("java/lang/Object").field(0, "cells", "[I")
                .method(0, "m(J[I[I)V", "limits 8 80, " + code + ", return")
                .run("new T, dup, invokespecial T.<init>()V, lconst_0, aconst_null, iconst_1, newarray 10,"
                        + " invokevirtual T.m(J[I[I)V, aconst_null, areturn");
        System.out.println(code + ": " + new Loader(maker).run("T"));
    }

    public static void main(String[] arguments) {
        new NullMessages().named(null, null, null, null);
        unnamed("aload 3, arraylength");
        unnamed("aload 0, getfield T.cells [I, arraylength");
        unnamed("aconst_null, astore 4, aload 4, arraylength");
        unnamed("aconst_null, astore 70, aload 70, arraylength");
        unnamed("aconst_null, astore 0, aload 0, arraylength");
        unnamed("aload 3, aload 4, astore 3, arraylength");
        unnamed("iconst_0, ifeq use, aload 4, astore 3, use:, aload 3, arraylength");
        unnamed("again:, aload 4, arraylength, pop, aconst_null, astore 4, goto again");
        unnamed("catch from handler handler, aconst_null, astore 4, from:, aconst_null, athrow, handler:, aload 4, arraylength");
        unnamed("aload 3, iconst_1, swap, dup_x1, monitorexit");
    }
}
