// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// vitro: -Xbatch
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** Before version 53, any method of a class may write its final fields, so they are no constants. */
public class LateFinals implements Opcodes {
    /** Its one method reads the field, has another add the argument to it, and reads it again. */
    static Maker adder(boolean isStatic) {
        String get = isStatic ? "getstatic T.total I" : "aload 0, getfield T.total I";
        String put = isStatic ? "putstatic T.total I" : "aload 0, swap, putfield T.total I";
        return new Maker(V1_8, ACC_PUBLIC, "T", "java/lang/Object", "java/util/function/IntUnaryOperator")
                .field(ACC_FINAL | (isStatic ? ACC_STATIC : 0), "total", "I")
                .constructor("java/lang/Object")
                .method(ACC_PRIVATE, "add(I)V", get + ", iload 1, iadd, " + "nop, ".repeat(400) + put + ", return")
                .method(ACC_PUBLIC, "applyAsInt(I)I", get + ", aload 0, iload 1, invokespecial T.add(I)V, " + get + ", ixor, ireturn");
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
        exercise(MethodHandles.lookup().defineHiddenClass(adder(false).toByteArray(), true).lookupClass());
    }
}
