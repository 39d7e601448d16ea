// vitro: -Xbatch
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Final fields that are written more than once, as only javac forbids. */
public class LateFinals implements Opcodes {
    /** Before version 53, any method may write. This one reads the field before and after another adds to it. */
    static Maker adder(boolean isStatic) {
        String get = isStatic ? "getstatic T.total I" : "aload 0, getfield T.total I";
        String put = isStatic ? "putstatic T.total I" : "aload 0, swap, putfield T.total I";
        return new Maker(V1_8, ACC_PUBLIC, "T", "java/lang/Object", "java/util/function/IntUnaryOperator")
                .field(ACC_FINAL | (isStatic ? ACC_STATIC : 0), "total", "I")
                .constructor("java/lang/Object")
                .method(ACC_PRIVATE, "add(I)V", get + ", iload 1, iadd, " + "nop, ".repeat(400) + put + ", return")
                .method(ACC_PUBLIC, "applyAsInt(I)I", get + ", aload 0, iload 1, invokespecial T.add(I)V, " + get + ", ixor, ireturn");
    }

    /** A constructor may always store twice. This one's object is read at once. */
    static Maker secondThoughts() {
        return new Maker("T", "java/lang/Object", "java/util/function/IntUnaryOperator")
                .field(ACC_FINAL, "value", "I")
                .constructor("java/lang/Object")
                .method(ACC_PRIVATE, "<init>(I)V", """
                        aload 0, invokespecial java/lang/Object.<init>()V, aload 0, iconst_5, putfield T.value I
                        iload 1, iconst_1, iand, ifeq even, aload 0, iload 1, putfield T.value I
                        even:, frame T int, return""")
                .method(ACC_PUBLIC, "applyAsInt(I)I", "new T, dup, iload 1, invokespecial T.<init>(I)V, getfield T.value I, ireturn");
    }

    static Class<?> hidden(Maker maker) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(maker.toByteArray(), true).lookupClass();
    }

    static void exercise(Class<?> made) throws ReflectiveOperationException {
        IntUnaryOperator adder = (IntUnaryOperator) made.getConstructor().newInstance();
        long digest = 0;
        for (int round = 0; round < 1500; round++) {
            digest = digest * 31 + adder.applyAsInt(round);
        }
        System.out.println(digest);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        exercise(new Loader(adder(true)).loadClass("T"));
        exercise(hidden(adder(false)));
        exercise(hidden(secondThoughts()));
    }
}
