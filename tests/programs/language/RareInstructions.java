import static support.Show.*;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Instructions that javac never or seldom writes: jsr, ret, wide, swap and the deep dups. */
public class RareInstructions {
    static int count;

    static void run(String label, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, "Generated" + count++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()J", null, null);
        body.accept(code);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        value(label, () -> MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run").invoke(null));
    }

    /** Shuffles the digits 1 to 4, and reads the stack as a number. */
    static void shuffle(MethodVisitor code, int opcode, int depth) {
        for (int digit = 1; digit <= 4; digit++) {
            code.visitInsn(ICONST_0 + digit);
        }
        code.visitInsn(opcode);
        for (int i = 1; i < depth; i++) {
            code.visitIntInsn(BIPUSH, 10);
            code.visitInsn(IMUL);
            code.visitInsn(IADD);
        }
        code.visitInsn(I2L);
    }

    /** One subroutine that collects, called with an int and then a reference in the same slot. */
    static void subroutine(MethodVisitor code, int slot) {
        Label routine = new Label(), end = new Label();
        code.visitLdcInsn(12345678);
        code.visitVarInsn(ISTORE, slot);
        code.visitJumpInsn(JSR, routine);
        code.visitIincInsn(slot, 1000);
        code.visitVarInsn(ILOAD, slot);
        code.visitVarInsn(ISTORE, 0);
        code.visitIntInsn(BIPUSH, 7);
        code.visitIntInsn(NEWARRAY, T_LONG);
        code.visitVarInsn(ASTORE, slot);
        code.visitJumpInsn(JSR, routine);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(routine);
        code.visitVarInsn(ASTORE, slot + 1);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        code.visitInsn(NOP);
        code.visitVarInsn(RET, slot + 1);
        code.visitLabel(end);
        code.visitVarInsn(ALOAD, slot);
        code.visitInsn(ARRAYLENGTH);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IADD);
        code.visitInsn(I2L);
    }

    public static void main(String[] arguments) {
        int[][] shuffles = {{SWAP, 4}, {POP2, 2}, {DUP_X1, 5}, {DUP_X2, 5}, {DUP2, 6}, {DUP2_X1, 6}, {DUP2_X2, 6}};
        for (int[] each : shuffles) {
            run("opcode " + each[0], code -> shuffle(code, each[0], each[1]));
        }
        run("subroutine", code -> subroutine(code, 1));
        run("wide subroutine", code -> subroutine(code, 300));
        run("wide loads and goto_w", code -> {
            Label far = new Label();
            code.visitLdcInsn(2.5);
            code.visitVarInsn(DSTORE, 400);
            code.visitLdcInsn(1L << 40);
            code.visitVarInsn(LSTORE, 402);
            code.visitInsn(ICONST_0);
            code.visitJumpInsn(IFEQ, far);
            for (int i = 0; i < 40_000; i++) {
                code.visitInsn(NOP);
            }
            code.visitLabel(far);
            code.visitVarInsn(DLOAD, 400);
            code.visitInsn(D2L);
            code.visitVarInsn(LLOAD, 402);
            code.visitInsn(DUP2_X2);
            code.visitInsn(LSUB);
            code.visitInsn(LSUB);
        });
        run("unowned monitor", code -> {
            code.visitLdcInsn("lock");
            code.visitInsn(MONITOREXIT);
            code.visitInsn(LCONST_0);
        });
    }
}
