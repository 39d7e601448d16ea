import lib.asm.*;
import lib.asm.tree.ClassNode;

/** Has ASM read a class into a tree, and write it with new frames. */
public class Rewrite {
    public static void main(String[] args) throws Exception {
        ClassNode tree = new ClassNode();
        new ClassReader("java.util.concurrent.ArrayBlockingQueue$Itrs").accept(tree, 0);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        tree.accept(writer);
        System.out.println(writer.toByteArray().length);
    }
}
