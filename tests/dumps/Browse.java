import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Browse jdk|eclipse PORT: attaches to a served dump of Overflows "mutual" as an IDE does. */
public class Browse {
    interface Action { void run() throws Exception; }

    static VirtualMachine attach(String client, String port) throws Exception {
        VirtualMachineManager manager = client.equals("jdk") ? Bootstrap.virtualMachineManager()
            : (VirtualMachineManager) Class.forName("org.eclipse.jdi.Bootstrap").getMethod("virtualMachineManager").invoke(null);
        for (AttachingConnector connector : manager.attachingConnectors()) {
            Map<String, Connector.Argument> arguments = connector.defaultArguments();
            if (arguments.containsKey("port")) {
                arguments.get("hostname").setValue("127.0.0.1");
                arguments.get("port").setValue(port);
                return connector.attach(arguments);
            }
        }
        throw new AssertionError("no socket connector");
    }

    static void requestEvents(VirtualMachine vm) throws Exception {
        EventRequestManager requests = vm.eventRequestManager();
        requests.createThreadStartRequest().enable();
        requests.createThreadDeathRequest().enable();
        requests.createClassPrepareRequest().enable();
        requests.createExceptionRequest(vm.classesByName("java.lang.Throwable").get(0), false, true).enable();
        Method load = vm.classesByName("Overflows").get(0).methodsByName("load").get(0);
        requests.createBreakpointRequest(load.allLineLocations().get(0)).enable();
        requests.createBreakpointRequest(vm.classesByName("java.lang.Thread").get(0).methodsByName("setName").get(0).location()).enable();
    }

    static int countThreads(ThreadGroupReference group) {
        return group.threads().size() + group.threadGroups().stream().mapToInt(Browse::countThreads).sum();
    }

    static void expectRefusal(String what, Action action) {
        try {
            action.run();
            System.out.println(what + " went through");
        } catch (Exception e) {
            System.out.println(what + " refused");
        }
    }

    public static void main(String[] arguments) throws Exception {
        VirtualMachine vm = attach(arguments[0], arguments[1]);
        requestEvents(vm);
        System.out.println("grouped " + (countThreads(vm.topLevelThreadGroups().get(0)) == vm.allThreads().size()));
        for (ThreadReference thread : vm.allThreads()) {
            thread.frames().forEach(frame -> frame.location().lineNumber());
        }
        ThreadReference main = vm.allThreads().stream().filter(thread -> thread.name().equals("main")).findFirst().get();
        List<StackFrame> frames = main.frames();
        System.out.println("deep " + (frames.size() > 1024) + ", suspended " + main.isSuspended());
        StackFrame load = frames.get(frames.size() - 3);
        System.out.println(load.location().method().name() + " " + load.getValue(load.visibleVariableByName("name"))
            + " " + load.getValue(load.visibleVariableByName("ratio"))
            + " " + ((ArrayReference) load.getValue(load.visibleVariableByName("extremes"))).getValues());
        StackFrame ping = frames.get(frames.size() - 4);
        ObjectReference node = (ObjectReference) ping.getValue(ping.visibleVariableByName("node"));
        System.out.println(node.referenceType().name() + " " + node.getValue(node.referenceType().fieldByName("name")));
        System.out.println("monitors " + main.ownedMonitors().size());
        Method toString = node.referenceType().methodsByName("toString").get(0);
        expectRefusal("invoke", () -> node.invokeMethod(main, toString, List.of(), 0));
        expectRefusal("resume", main::resume);
        System.out.println("still " + (main.frameCount() == frames.size()));
        vm.dispose();
        System.exit(0);
    }
}
