import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.Instrumentation;

/** Loads an agent into its own VM, as mocking libraries do. */
public class SelfAttach {
    public static void agentmain(String options, Instrumentation instrumentation) throws Exception {
        System.out.println("agentmain " + options + " on " + Thread.currentThread().getName());
        instrumentation.addTransformer(new Agent("Subject", "one", options), true);
        instrumentation.retransformClasses(Subject.class);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(Subject.text());
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        System.out.println(self.getSystemProperties().get("jdk.attach.allowAttachSelf"));
        System.out.println(self.getAgentProperties().get("sun.java.command"));
        self.loadAgent(arguments[0], "two");
        System.out.println(Subject.text());
    }
}
