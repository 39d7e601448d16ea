import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** Replaces one word by another of the same length in class files. Its options are "from,to". */
public class Agent implements ClassFileTransformer {
    public static Instrumentation instrumentation;

    final String target;
    String from, to;

    Agent(String target, String from, String to) {
        this.target = target;
        this.from = from;
        this.to = to;
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        System.out.println("premain " + options + " " + given.isRetransformClassesSupported());
        String[] words = options.split(",");
        given.addTransformer(new Agent("Subject", words[0], words[1]));
    }

    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (!name.equals(target)) {
            return null;
        }
        System.out.println("  " + from + " to " + to + ": " + module.getName() + " " + (loader != null) + " " + redefined + " " + (domain != null));
        return replace(file, from, to);
    }
}
