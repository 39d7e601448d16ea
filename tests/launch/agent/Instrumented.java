import java.lang.instrument.*;
import java.util.*;

public class Instrumented {
    /** Often enough for the compiler to have inlined it. */
    static String subject() {
        String text = null;
        for (int i = 0; i < 50_000; i++) {
            text = Subject.text();
        }
        return text + " after " + Subject.calls;
    }

    static void refuse(Class<?> type, byte[] file) {
        try {
            Agent.instrumentation.redefineClasses(new ClassDefinition(type, file));
        } catch (Throwable refusal) {
            System.out.println(refusal);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Instrumentation instrumentation = Agent.instrumentation;
        Agent repeatable = new Agent("Subject", "one", "two");
        instrumentation.addTransformer(repeatable, true);
        System.out.println(subject());
        repeatable.to = "six";
        instrumentation.retransformClasses(Subject.class);
        System.out.println(subject());
        instrumentation.removeTransformer(repeatable);
        instrumentation.retransformClasses(Subject.class);
        System.out.println(subject());
        byte[] file = Instrumented.class.getResourceAsStream("Subject.class").readAllBytes();
        instrumentation.redefineClasses(new ClassDefinition(Subject.class, Agent.replace(file, "red one", "one red")));
        System.out.println(subject());

        refuse(Subject.class, Agent.replace(file, "calls", "count"));
        refuse(Subject.class, Arrays.copyOf(file, 40));
        refuse(int[].class, file);

        instrumentation.addTransformer(new Agent("java/lang/Throwable", "Caused by", "Thanks to"), true);
        instrumentation.retransformClasses(Throwable.class);
        new Exception("outer", new Error("inner")).printStackTrace(System.out);
        instrumentation.addTransformer(new Agent("java/io/PushbackReader", "size <= 0", "no room!!"));
        try {
            new java.io.PushbackReader(java.io.Reader.nullReader(), 0);
        } catch (IllegalArgumentException error) {
            System.out.println(error.getMessage());
        }

        System.out.println(List.of(Arrays.asList(instrumentation.getAllLoadedClasses()).contains(Subject.class),
                Arrays.asList(instrumentation.getInitiatedClasses(Subject.class.getClassLoader())).contains(String.class),
                instrumentation.getObjectSize(new long[10]), instrumentation.isModifiableClass(int.class),
                Class.forName("Report").getClassLoader() == null));
    }
}
