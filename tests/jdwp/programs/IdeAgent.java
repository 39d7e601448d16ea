import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Adds a source map to classes, as Eclipse's agent does; with an argument also to Throwable, as late as IntelliJ's. */
public class IdeAgent implements ClassFileTransformer {
    public static void premain(String settings, Instrumentation instrumentation) throws Exception {
        instrumentation.addTransformer(new IdeAgent(), true);
        if (settings != null) {
            instrumentation.retransformClasses(Throwable.class);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (old != null && "Editable".equals(name)) {
            Subject.TICKS.set(1);
            Subject.awaitRelease();
        }
        if (!"Subject".equals(name) && old != Throwable.class) {
            return null;
        }
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(file).accept(new ClassVisitor(Opcodes.ASM8, writer) {
            @Override
            public void visitSource(String source, String absent) {
                super.visitSource(source, String.join("\n", List.of("SMAP", source, "Java", "*S Origin", "*F", "1 " + name, "*L", "*E", "")));
            }
        }, 0);
        return writer.toByteArray();
    }
}
