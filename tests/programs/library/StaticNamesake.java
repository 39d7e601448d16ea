// invokespecial looks past a static method of the same name, which only old or generated code has.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

public class StaticNamesake {
    static class Top {
        int number() {
            return 1;
        }
    }

    static Class<?> define(String name, String superName, int access) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_SUPER, name, null, superName, null);
        MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(access, "number", "()I", null, null);
        if (access == ACC_STATIC) {
            code.visitInsn(ICONST_2);
        } else {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "StaticNamesake$Top", "number", "()I", false);
        }
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return MethodHandles.lookup().defineClass(writer.toByteArray());
    }

    public static void main(String[] arguments) throws Exception {
        define("Middle", "StaticNamesake$Top", ACC_STATIC);
        Top bottom = (Top) define("Bottom", "Middle", 0).getDeclaredConstructor().newInstance();
        System.out.println(bottom.number());
    }
}
