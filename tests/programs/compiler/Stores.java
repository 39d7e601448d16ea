// vitro: -Xbatch -XX:+VerifyGraphs
import static org.objectweb.asm.Opcodes.*;

import hot.Hot;
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A load after a store sees it under any name of the object, and only the bits that fit. */
public class Stores {
    static class Cell {
        int value;
        Cell next;
    }

    /** Each of these reads a new object under another name, before and after a store to it. */
    static int throughElement(Cell[] cells, int written, int read, int value) {
        Cell cell = new Cell();
        cells[written] = cell;
        Cell alias = cells[read];
        int before = alias.value;
        cell.value = value;
        return before * 31 + alias.value;
    }

    static int throughField(Cell holder, Cell sameHolder, int value) {
        Cell cell = new Cell();
        holder.next = cell;
        Cell alias = sameHolder.next;
        int before = alias.value;
        cell.value = value;
        return before * 31 + alias.value;
    }

    static int throughMerge(Cell other, boolean isNew, int value) {
        Cell cell = new Cell();
        Cell alias = isNew ? cell : other;
        int before = alias.value;
        cell.value = value;
        return before * 31 + alias.value;
    }

    static int inLoop(Cell[] cells, int read) {
        Cell cell = new Cell();
        cells[0] = cell;
        Cell alias = cells[read];
        int sum = 0;
        for (int i = 0; i < 20; i++) {
            cell.value = i;
            sum += alias.value;
        }
        return sum;
    }

    /** Stores its argument and loads it again. No Java compiler leaves out the conversion. */
    static IntUnaryOperator unconverted(Place storeAndLoad, String type) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Narrow", null, "java/lang/Object", new String[] {"java/util/function/IntUnaryOperator"});
        writer.visitField(0, "own", type, null, null);
        writer.visitField(ACC_STATIC, "common", type, null, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        storeAndLoad.write(code, type);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        Class<?> made = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
        return (IntUnaryOperator) made.getConstructor().newInstance();
    }

    interface Place {
        void write(MethodVisitor code, String type);
    }

    static void inField(MethodVisitor code, String type) {
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(DUP);
        code.visitVarInsn(ILOAD, 1);
        code.visitFieldInsn(PUTFIELD, "Narrow", "own", type);
        code.visitFieldInsn(GETFIELD, "Narrow", "own", type);
    }

    static void inStatic(MethodVisitor code, String type) {
        code.visitVarInsn(ILOAD, 1);
        code.visitFieldInsn(PUTSTATIC, "Narrow", "common", type);
        code.visitFieldInsn(GETSTATIC, "Narrow", "common", type);
    }

    static void inElement(MethodVisitor code, String type) {
        int which = "ZBCS".indexOf(type);
        code.visitInsn(ICONST_1);
        code.visitIntInsn(NEWARRAY, new int[] {T_BOOLEAN, T_BYTE, T_CHAR, T_SHORT}[which]);
        code.visitInsn(ICONST_0);
        code.visitInsn(DUP2);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(new int[] {BASTORE, BASTORE, CASTORE, SASTORE}[which]);
        code.visitInsn(new int[] {BALOAD, BALOAD, CALOAD, SALOAD}[which]);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Cell holder = new Cell();
        Cell[] cells = {holder, holder};
        Hot.run("through an element", round -> throughElement(cells, 0, round % 2, round));
        Hot.run("through a field", round -> throughField(holder, cells[1], round));
        Hot.run("through a merge", round -> throughMerge(holder, round % 2 == 0, round));
        Hot.run("in a loop", round -> inLoop(cells, round % 2));
        Place[] places = {Stores::inField, Stores::inStatic, Stores::inElement};
        for (String type : "Z B C S".split(" ")) {
            for (int place = 0; place < places.length; place++) {
                IntUnaryOperator narrow = unconverted(places[place], type);
                Hot.run(type + " in place " + place, round -> narrow.applyAsInt(round * 0x9e3779b1));
            }
        }
    }
}
