// vitro: -Xbatch
// hotspot: -Xint
import java.lang.reflect.Method;
import org.objectweb.asm.Opcodes;
import kit.Loader;
import kit.Maker;
import support.Show;

/** The verifier lets any object pass for an interface, so an invokespecial in one checks its receiver. */
public class SpecialReceivers implements Opcodes {
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Maker face = Maker.anInterface("I").method(ACC_PUBLIC | ACC_STATIC, "call(Ljava/lang/Object;)Ljava/lang/Object;",
                "aload 0, invokestatic T.pass(Ljava/lang/Object;)LI;, "
                        + "invokespecial java/lang/Object.getClass()Ljava/lang/Class;, areturn");
        Maker implementation = new Maker("T", "java/lang/Object", "I").constructor("java/lang/Object")
                .method(ACC_PUBLIC | ACC_STATIC, "pass(Ljava/lang/Object;)LI;", "aload 0, areturn");
        Loader loader = new Loader(face, implementation);
        Method call = loader.loadClass("I").getMethod("call", Object.class);
        Object proper = loader.loadClass("T").getConstructor().newInstance();
        for (int round = 0; round < 2; round++) {
            Show.value("a stranger", () -> call.invoke(null, "text"));
            Show.value("an implementation", () -> call.invoke(null, proper));
            for (int i = 0; i < 1000; i++) {
                call.invoke(null, proper);
            }
        }
    }
}
