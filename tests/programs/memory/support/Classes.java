package support;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Makes classes that can be unloaded. */
public final class Classes extends ClassLoader {
    public static Class<?> inOwnLoader(byte[] file) {
        return new Classes().defineClass(null, file, 0, file.length);
    }

    /** A Runnable with fields `held` (static) and `field0`...; `call(Runnable)` runs its argument. */
    public static byte[] file(String name, int extraFields) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object",
                new String[] {"java/lang/Runnable"});
        writer.visitField(ACC_PUBLIC | ACC_STATIC, "held", "Ljava/lang/Object;", null, null);
        for (int i = 0; i < extraFields; i++) {
            writer.visitField(ACC_PUBLIC, "field" + i, "Ljava/lang/Object;", null, null);
        }
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        finish(code);
        finish(writer.visitMethod(ACC_PUBLIC, "run", "()V", null, null));
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Runnable;)V", null,
                null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
        finish(code);
        return writer.toByteArray();
    }

    private static void finish(MethodVisitor code) {
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }
}
