import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import kit.Loader;
import kit.Maker;

/** Two attempts to resolve one reference overlap. The first to end decides for both, and for good (JVMS 5.4.3). */
public class ResolutionRaces implements Opcodes {
    static final String LOOKUP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static Runnable duringResolution;

    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type) {
        duringResolution.run();
        return name;
    }

    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type) {
        duringResolution.run();
        return new ConstantCallSite(MethodHandles.constant(Object.class, name));
    }

    static void race(String label, Consumer<MethodVisitor> instruction) {
        for (boolean innerFails : new boolean[] {true, false}) {
            Maker user = new Maker("User");
            MethodVisitor run = user.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()Ljava/lang/Object;", null, null);
            instruction.accept(run);
            run.visitInsn(ARETURN);
            run.visitMaxs(1, 0);
            Loader loader = new Loader(user, new Maker("Late"));
            loader.onRequest = name -> {
                if (name.equals("Late")) {
                    duringResolution.run();
                }
            };
            // The inner attempt starts and ends within the outer one.
            duringResolution = () -> {
                duringResolution = () -> failIf(innerFails);
                System.out.println(label + ", inner: " + loader.run("User"));
                duringResolution = () -> {};
                failIf(!innerFails);
            };
            System.out.println(label + ", outer: " + loader.run("User"));
            System.out.println(label + ", later: " + loader.run("User"));
        }
    }

    static void failIf(boolean fails) {
        if (fails) {
            throw new ClassFormatError("refused");
        }
    }

    public static void main(String[] arguments) {
        race("class", code -> code.visitLdcInsn(Type.getObjectType("Late")));
        race("method type", code -> code.visitLdcInsn(Type.getMethodType("()LLate;")));
        race("dynamic constant", code -> code.visitLdcInsn(new ConstantDynamic("made", "Ljava/lang/Object;",
                new Handle(H_INVOKESTATIC, "ResolutionRaces", "constant", LOOKUP + "Ljava/lang/Class;)Ljava/lang/Object;", false))));
        race("call site", code -> code.visitInvokeDynamicInsn("linked", "()Ljava/lang/Object;",
                new Handle(H_INVOKESTATIC, "ResolutionRaces", "site", LOOKUP + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false)));
    }
}
