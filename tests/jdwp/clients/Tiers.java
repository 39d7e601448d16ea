import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.*;

/**
 * Usage: Tiers [SEED [STOPS]]. A debugger stops hot code at random places, reads every frame, and changes
 * something. It must see the same with the compiler as with -Xint.
 */
public final class Tiers {
    /** Methods that the compiler replaces, and some that only those call. */
    static final List<String> LIBRARY = List.of("java.lang.Math.max", "java.lang.Math.floor", "java.lang.Integer.bitCount",
            "java.lang.StrictMath.floorOrCeil", "java.util.Arrays.fill", "java.util.Arrays.rangeCheck",
            "java.lang.StringLatin1.equals", "java.lang.Record.<init>");

    final Session session;
    final VirtualMachine vm;
    final EventRequestManager requests;
    final Random random;

    Tiers(Session session, long seed) {
        this.session = session;
        vm = session.vm;
        requests = session.requests;
        random = new Random(seed);
    }

    public static void main(String[] arguments) throws Exception {
        long seed = arguments.length > 0 ? Long.parseLong(arguments[0]) : 2;
        int stops = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 150;
        Debuggee.checkSameTranscript(record("-Xint", seed, stops), record("-Xbatch", seed, stops));
        runningThreadSeesWrites();
    }

    static List<String> record(String tier, long seed, int stops) throws Exception {
        try (Session session = Session.attach(new Debuggee(Debuggee.VITRO, List.of("Heated"), tier, Debuggee.LISTENING))) {
            new Tiers(session, seed).run(stops);
            return session.finish();
        }
    }

    /** The debugger attaches late, and leaves the spinning thread running while it writes. */
    static void runningThreadSeesWrites() throws Exception {
        Debuggee debuggee = new Debuggee(Debuggee.VITRO, List.of("Spinners"), "-Xbatch", Debuggee.LISTENING + ",suspend=n");
        try (Session session = Session.attach(debuggee)) {
            Debuggee.checkEqual("started", debuggee.readLine());
            ClassType type = session.subject = (ClassType) session.vm.classesByName("Spinners").get(0);
            Value yes = session.vm.mirrorOf(true);
            awaitHotLoop(session);
            MethodEntryRequest entry = session.requests.createMethodEntryRequest();
            entry.addClassFilter("java.lang.StrictMath");
            entry.addCountFilter(1);
            // JDI drops an event that arrives before it has noted the request's id.
            session.vm.suspend();
            entry.enable();
            session.vm.resume();
            Debuggee.checkEqual("sin", ((MethodEntryEvent) session.next().iterator().next()).method().name());
            session.requests.deleteEventRequest(entry);
            session.resume();
            awaitHotLoop(session);
            type.setValue(type.fieldByName("flag"), yes);
            Debuggee.checkEqual("static", debuggee.readLine());
            awaitHotLoop(session);
            ((ObjectReference) session.get("INSTANCE")).setValue(type.fieldByName("field"), yes);
            Debuggee.checkEqual("field", debuggee.readLine());
            awaitHotLoop(session);
            ((ArrayReference) session.get("ELEMENTS")).setValue(0, yes);
            Debuggee.checkEqual("element", debuggee.readLine());

            List<Location> lines = session.method("main").allLineLocations();
            EventRequest end = session.requests.createBreakpointRequest(lines.get(lines.size() - 1));
            end.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            end.enable();
            debuggee.process.getOutputStream().close();
            session.next();
            awaitHotLoop(session);
            session.call("call");
            Debuggee.checkEqual("call", debuggee.readLine());
        }
    }

    static void awaitHotLoop(Session session) {
        long hot = ((LongValue) session.get("turns")).value() + 100_000;
        while (((LongValue) session.get("turns")).value() < hot) {
            Thread.yield();
        }
    }

    void run(int stops) throws Exception {
        session.next();
        ClassPrepareRequest loaded = requests.createClassPrepareRequest();
        loaded.addClassFilter("Heated");
        session.subject = (ClassType) ((ClassPrepareEvent) session.once(loaded)).referenceType();
        stopAt(afterRounds(100));
        for (int stop = 0; stop < stops; stop++) {
            stopAt(afterRounds(2500), hotRequest());
            for (int moves = random.nextInt(4); moves > 0; moves--) {
                session.attempt(this::meddle);
                describeFrames();
            }
        }
        session.subject.setValue(session.subject.fieldByName("done"), vm.mirrorOf(true));
    }

    // ---- Stopping ----

    <T> T any(List<T> things) {
        return things.get(random.nextInt(things.size()));
    }

    ClassType type(String name) {
        return (ClassType) vm.classesByName(name).get(0);
    }

    List<ClassType> ownTypes() {
        return List.of(session.subject, type("Heated$Parts"), type("Heated$Parts"), type("Heated$Parts"),
                type(any(List.of("Heated$Point", "Heated$Square", "Heated$Circle"))));
    }

    EventRequest afterRounds(int rounds) {
        EventRequest request = requests.createBreakpointRequest(session.method("round").location());
        request.addCountFilter(rounds);
        return request;
    }

    /** Its count lets the code be compiled again, with the request in it. */
    EventRequest hotRequest() throws Exception {
        ClassType type = any(ownTypes());
        EventRequest request = switch (random.nextInt(10)) {
            case 0 -> requests.createAccessWatchpointRequest(anyField());
            case 1 -> requests.createModificationWatchpointRequest(anyField());
            case 2 -> requests.createExceptionRequest(null, true, true);
            case 3 -> {
                MethodEntryRequest entry = requests.createMethodEntryRequest();
                entry.addClassFilter(type);
                yield entry;
            }
            case 4 -> {
                MethodExitRequest exit = requests.createMethodExitRequest();
                exit.addClassFilter(type);
                yield exit;
            }
            case 5 -> requests.createBreakpointRequest(libraryMethod(any(LIBRARY)).location());
            default -> requests.createBreakpointRequest(any(type.allLineLocations()));
        };
        request.addCountFilter(200 + random.nextInt(any(List.of(400, 3000))));
        return request;
    }

    Field anyField() {
        return any(any(List.of(session.subject, type("Heated$Parts"), type("Heated$Point"))).fields());
    }

    /** Of several with the name, the one that Heated uses. */
    Method libraryMethod(String name) {
        int dot = name.lastIndexOf('.');
        List<Method> methods = type(name.substring(0, dot)).methodsByName(name.substring(dot + 1));
        return methods.stream().filter(each -> each.signature().matches("\\((II|\\[IIII)\\).")).findFirst().orElse(methods.get(0));
    }

    void stopAt(EventRequest... wanted) throws Exception {
        Arrays.stream(wanted).forEach(EventRequest::enable);
        session.note(session.next());
        requests.deleteEventRequests(List.of(wanted));
        describeFrames();
    }

    static boolean isOwn(StackFrame frame) {
        return frame.location().declaringType().name().matches("Heated(\\$[A-Za-z]+)?");
    }

    List<StackFrame> ownFrames() throws Exception {
        return session.thread.frames().stream().filter(Tiers::isOwn).toList();
    }

    static List<LocalVariable> variables(StackFrame frame) throws Exception {
        return frame.location().method().isObsolete() ? List.of() : new ArrayList<>(new TreeSet<>(frame.visibleVariables()));
    }

    void describeFrames() throws Exception {
        for (StackFrame frame : ownFrames()) {
            List<LocalVariable> variables = variables(frame);
            Map<LocalVariable, Value> values = frame.getValues(variables);
            session.note(frame, variables.stream().map(values::get).toList());
        }
        for (ObjectReference monitor : session.thread.ownedMonitors()) {
            session.note(monitor.entryCount());
        }
        session.note(session.thread.ownedMonitors(), session.get("digest"), session.get("TABLE"));
    }

    // ---- Changing things ----

    String meddle() throws Exception {
        ClassType parts = type("Heated$Parts");
        ObjectReference instance = (ObjectReference) session.get("PARTS");
        IntegerValue small = vm.mirrorOf(random.nextInt(9));
        int choice = random.nextInt(12);
        switch (choice) {
            case 0, 1 -> writeVariable(any(ownFrames()));
            case 2 -> instance.setValue(parts.fieldByName("level"), small);
            case 3 -> session.subject.setValue(session.subject.fieldByName("step"), small);
            case 4 -> ((ArrayReference) session.get("TABLE")).setValue(random.nextInt(20), small);
            case 5 -> session.note(instance.invokeMethod(session.thread, parts.methodsByName("locked").get(0), List.of(small), 0));
            case 6, 7 -> popFrames();
            case 8 -> forceReturn();
            case 9 -> swap(parts);
            default -> step();
        }
        return "change " + choice;
    }

    /** Null for a type that has no numbers. */
    Value anyValue(String type) {
        return switch (type) {
            case "int" -> vm.mirrorOf(random.nextInt(20));
            case "long" -> vm.mirrorOf(random.nextLong());
            case "float" -> vm.mirrorOf(random.nextFloat());
            case "double" -> vm.mirrorOf(random.nextDouble());
            case "java.lang.String", "java.lang.Object" -> vm.mirrorOf("written");
            case "void" -> vm.mirrorOfVoid();
            default -> null;
        };
    }

    void writeVariable(StackFrame frame) throws Exception {
        for (LocalVariable variable : variables(frame)) {
            Value value = anyValue(variable.typeName());
            if (value != null && random.nextBoolean()) {
                frame.setValue(variable, value);
            }
        }
    }

    void popFrames() throws Exception {
        session.thread.popFrames(any(ownFrames()));
    }

    void forceReturn() throws Exception {
        Method method = session.thread.frame(0).location().method();
        if (isOwn(session.thread.frame(0)) && !method.name().equals("main") && !method.isConstructor()) {
            session.thread.forceEarlyReturn(anyValue(method.returnTypeName()));
            step();
        }
    }

    void swap(ClassType parts) throws Exception {
        byte[] file = Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-programs/Heated$Parts.class"));
        int salt = new String(file, StandardCharsets.ISO_8859_1).indexOf("Z\u0017Z\u0017");
        vm.redefineClasses(Map.of(parts, ByteBuffer.wrap(file).putInt(salt, random.nextInt()).array()));
    }

    void step() throws Exception {
        stopAt(session.step(any(List.of(STEP_MIN, STEP_LINE)), any(List.of(STEP_INTO, STEP_OVER, STEP_OUT))), afterRounds(300));
    }
}
