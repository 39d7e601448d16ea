import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A JDI connection to a Debuggee, with a transcript of what it saw that leaves out ids. */
final class Session implements AutoCloseable {
    static final boolean IS_ECLIPSE = Boolean.getBoolean("eclipse");
    static final VirtualMachineManager JDI = IS_ECLIPSE ? eclipseManager() : Bootstrap.virtualMachineManager();

    final Debuggee debuggee;
    final VirtualMachine vm;
    final EventRequestManager requests;
    final List<String> transcript = new ArrayList<>();
    ClassType subject;
    ThreadReference thread;
    private EventSet stop;

    private static VirtualMachineManager eclipseManager() {
        try {
            return (VirtualMachineManager) Class.forName("org.eclipse.jdi.Bootstrap")
                    .getMethod("virtualMachineManager").invoke(null);
        } catch (ReflectiveOperationException absent) {
            throw new AssertionError("Eclipse's JDI is not on the class path", absent);
        }
    }

    Session(Debuggee debuggee, VirtualMachine vm) {
        this.debuggee = debuggee;
        this.vm = vm;
        requests = vm.eventRequestManager();
    }

    static Session attach(Debuggee debuggee) throws Exception {
        AttachingConnector connector = JDI.attachingConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketAttach")).findFirst().orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("localhost");
        arguments.get("port").setValue(String.valueOf(debuggee.readPort()));
        return new Session(debuggee, connector.attach(arguments));
    }

    /** Starts the method's VM, and runs it until Subject is prepared. */
    static Session start(String java, String method) throws Exception {
        return attach(new Debuggee(java, method, Debuggee.LISTENING)).load();
    }

    Session load() throws Exception {
        Debuggee.check(next().iterator().next() instanceof VMStartEvent, "VM_START first");
        requests.createVMDeathRequest().enable(); // Eclipse's JDI drops events once the VM is gone
        ClassPrepareRequest request = requests.createClassPrepareRequest();
        request.addClassFilter("Subject");
        subject = (ClassType) ((ClassPrepareEvent) once(request)).referenceType();
        return this;
    }

    void resume() {
        if (stop != null) {
            stop.resume();
            stop = null;
        }
    }

    /** Resumes from the last stop, and waits for the next. */
    EventSet next() throws InterruptedException {
        resume();
        stop = vm.eventQueue().remove();
        if (stop.iterator().next() instanceof LocatableEvent event) {
            thread = event.thread();
        }
        return stop;
    }

    Event once(EventRequest request) throws InterruptedException {
        request.enable();
        Event event = next().iterator().next();
        Debuggee.check(event.request() == request, "an event for " + request + ", not " + event);
        requests.deleteEventRequest(request);
        return event;
    }

    BreakpointRequest breakpoint(String mark) throws Exception {
        return requests.createBreakpointRequest(subject.locationsOfLine(Debuggee.line(mark)).get(0));
    }

    StackFrame runTo(String mark) throws Exception {
        once(breakpoint(mark));
        return thread.frame(0);
    }

    StepRequest step(int size, int depth) {
        StepRequest request = requests.createStepRequest(thread, size, depth);
        for (String pattern : List.of("java.*", "javax.*", "sun.*", "com.sun.*", "jdk.*")) {
            request.addClassExclusionFilter(pattern);
        }
        request.addCountFilter(1);
        return request;
    }

    Method method(String name) {
        return subject.methodsByName(name).get(0);
    }

    Value get(String field) {
        return subject.getValue(subject.fieldByName(field));
    }

    Value local(String name) throws Exception {
        return thread.frame(0).getValue(thread.frame(0).visibleVariableByName(name));
    }

    Value call(String method, Value... arguments) throws Exception {
        return subject.invokeMethod(thread, method(method), List.of(arguments), ClassType.INVOKE_SINGLE_THREADED);
    }

    void redefine(String version) throws Exception {
        byte[] file = Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-" + version).resolve("Editable.class"));
        vm.redefineClasses(Map.of(vm.classesByName("Editable").get(0), file));
    }

    /** Ends the program's wait for `released`. */
    void release() throws Exception {
        subject.setValue(subject.fieldByName("released"), vm.mirrorOf(true));
    }

    /** For a place that no event reports. */
    static void suspendWhen(ThreadReference thread, Predicate<List<StackFrame>> isThere) throws Exception {
        for (thread.suspend(); !isThere.test(thread.frames()); thread.suspend()) {
            thread.resume();
        }
    }

    /** Swaps in a Subject whose method of that name has this code. */
    void rewrite(String name, Consumer<MethodVisitor> code) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        byte[] file = Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-programs/Subject.class"));
        new ClassReader(file).accept(new ClassVisitor(Opcodes.ASM8, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor out = super.visitMethod(access, method, type, generic, thrown);
                if (!method.equals(name)) {
                    return out;
                }
                code.accept(out);
                out.visitMaxs(0, 0);
                return null;
            }
        }, 0);
        vm.redefineClasses(Map.of(subject, writer.toByteArray()));
    }

    void note(Object... things) {
        transcript.add(show(Arrays.asList(things)));
    }

    /** Notes the result, or how it failed. */
    void attempt(Callable<?> action) {
        try {
            note(action.call());
        } catch (InvocationException thrown) {
            note("threw", thrown.exception());
        } catch (Exception | LinkageError refused) {
            note(refused.getClass().getSimpleName());
        }
    }

    /** Notes every event until the program ends, and then what it printed. */
    List<String> finish() throws Exception {
        for (boolean isOver = false; !isOver;) {
            EventSet events = next();
            isOver = events.iterator().next() instanceof VMDeathEvent;
            note(events.suspendPolicy(), events);
        }
        try {
            stop.resume();
        } catch (VMDisconnectedException expected) {
            // It may end before the reply is read.
        }
        transcript.addAll(debuggee.finish());
        if (Boolean.getBoolean("verbose")) {
            transcript.forEach(System.out::println);
        }
        return transcript;
    }

    static String show(Object thing) {
        if (thing instanceof Collection<?> things) {
            List<String> shown = new ArrayList<>();
            things.forEach(each -> shown.add(show(each)));
            return shown.toString();
        }
        if (thing instanceof Event event) {
            return event.getClass().getSimpleName() + show(details(event));
        }
        if (thing instanceof StackFrame frame) {
            return show(frame.location());
        }
        if (thing instanceof Location at) {
            return show(at.declaringType()) + "." + at.method().name() + ":" + at.lineNumber() + "@" + at.codeIndex();
        }
        if (thing instanceof ReferenceType type) {
            return type.name().replaceAll("Lambda\\$.*", "Lambda");
        }
        if (thing instanceof StringReference string) {
            return '"' + string.value() + '"';
        }
        if (thing instanceof ArrayReference array) {
            return show(array.referenceType()) + show(array.getValues());
        }
        if (thing instanceof ThreadReference thread) {
            return "thread " + thread.name();
        }
        return thing instanceof ObjectReference object ? "a " + show(object.referenceType()) : String.valueOf(thing);
    }

    private static List<Object> details(Event event) {
        List<Object> details = new ArrayList<>();
        if (event instanceof LocatableEvent located) {
            details.addAll(List.of(located.thread(), located.location()));
        }
        if (event instanceof WatchpointEvent watch) {
            details.addAll(Arrays.asList(watch.field().name(), watch.object(), watch.valueCurrent()));
        }
        if (event instanceof ModificationWatchpointEvent write) {
            details.add(write.valueToBe());
        }
        if (event instanceof MethodExitEvent exit) {
            details.add(exit.returnValue());
        }
        if (event instanceof ExceptionEvent thrown) {
            details.addAll(Arrays.asList(thrown.exception(), thrown.catchLocation()));
        }
        return details;
    }

    @Override
    public void close() {
        debuggee.close();
    }
}
