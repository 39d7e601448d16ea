// options: --add-opens java.base/java.lang=ALL-UNNAMED
// vitro: -Xmixed -Xbatch -XX:-DeoptimizeALot
// modes: default
import java.lang.reflect.Method;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;

/** A method with a subroutine stays interpreted, but one that calls it does not. */
public class OldCallee implements Opcodes {
    static final int CALLS = 1000;
    static StackWalker walker;
    static StackWalker.StackFrame frame;

    static int caller(IntUnaryOperator old, int call) {
        frame = walker.walk(frames -> frames.findFirst().get());
        return old.applyAsInt(call);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Method getWalker = Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker", Set.class);
        getWalker.setAccessible(true);
        walker = (StackWalker) getWalker.invoke(null, Set.of());
        Maker maker = new Maker(V1_4, ACC_PUBLIC, "T", "java/lang/Object", "java/util/function/IntUnaryOperator")
                .constructor("java/lang/Object")
                .method(ACC_PUBLIC, "applyAsInt(I)I", "jsr double, iload 1, ireturn, double:, astore 2, iload 1, dup, iadd, istore 1, ret 2");
        IntUnaryOperator old = (IntUnaryOperator) new Loader(maker).loadClass("T").getConstructor().newInstance();
        int sum = 0;
        for (int call = 0; call < CALLS; call++) {
            sum += caller(old, call);
        }
        System.out.println(sum + (frame.toString().contains("compiled") ? " compiled" : " interpreted"));
    }
}
