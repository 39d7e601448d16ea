import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.LocalVariablesSorter;

/** An agent that moves every offset and every local of a class, further each time, and keeps its lines. */
public class Meddler {
    /** After this many rounds the same code comes back. */
    static final int PERIOD = Integer.getInteger("period", 200);
    static Instrumentation instrumentation;
    static final AtomicInteger rounds = new AtomicInteger();

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                return old == null ? null : shifted(file, rounds.incrementAndGet() % PERIOD + 1);
            }
        }, true);
    }

    static void retransform(Class<?> type) throws Exception {
        instrumentation.retransformClasses(type);
    }

    static void redefine(Class<?> type) throws Exception {
        byte[] file = type.getResourceAsStream(type.getName() + ".class").readAllBytes();
        instrumentation.redefineClasses(new ClassDefinition(type, file));
    }

    static byte[] shifted(byte[] file, int count) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        new ClassReader(file).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, name, type, generic, thrown);
                return name.equals("untouched") ? next : new LocalVariablesSorter(Opcodes.ASM9, access, type, next) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        for (int i = 0; i < count; i++) {
                            mv.visitInsn(Opcodes.ICONST_M1);
                            mv.visitVarInsn(Opcodes.ISTORE, newLocal(Type.INT_TYPE));
                        }
                    }
                };
            }
        }, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }
}
