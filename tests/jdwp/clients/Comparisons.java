import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.*;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Drives HotSpot and Vitro through the same JDI calls, and requires the same transcript. */
public final class Comparisons {
    interface Script {
        void run(Session session) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        compare("values", Comparisons::classesAndValues);
        compare("values", Comparisons::invokes);
        compare("steps", Comparisons::stepsAsJdb);
        compare("steps", Comparisons::stepsAsEclipseAndVsCode);
        compare("returns", Comparisons::stepsToCallers);
        compare("unprepared", Comparisons::unpreparedAndCoreClasses);
        compare("frames", Comparisons::eventsAtOneLocation);
        compare("frames", Comparisons::popsAndForcedReturns);
        compare("handles", Comparisons::popsToMethodHandles);
        if (Runtime.version().feature() < 21) { // from then on Thread.resume only throws
            compare("resumes", Comparisons::threadResumeWaits);
        }
        compare("fields", Comparisons::watchpoints);
        compare("exceptions", Comparisons::exceptions);
        compare("frames", Comparisons::threadsAtTheEnd);
        compare("steps", Comparisons::stepsBySourceMap);
        compare("sleeps", Comparisons::constructsAndStops);
        compare("monitors", Comparisons::monitors);
        compare("instances", Comparisons::instances);
        compare("swaps", Comparisons::hotSwap);
        compare("frames", Comparisons::unverifiableSwap);
    }

    static void compare(String method, Script script) throws Exception {
        Debuggee.checkSameTranscript(record(Debuggee.HOTSPOT, method, script), record(Debuggee.VITRO, method, script));
    }

    static List<String> record(String java, String method, Script script) throws Exception {
        try (Session session = Session.start(java, method)) {
            script.run(session);
            return session.finish();
        }
    }

    static void describe(Session session, ReferenceType type) throws Exception {
        /* HotSpot 25 reports ACC_SUPER even for an interface, whose class file may not have it. */
        int modifiers = type.modifiers() & (Runtime.version().feature() < 25 ? ~0 : ~0x20);
        session.note(type, type.signature(), type.genericSignature(), modifiers, type.isInitialized(),
                type.classLoader(), type.sourceName(), type.majorVersion(),
                Arrays.hashCode(type.constantPool()));
        session.attempt(type::sourceDebugExtension);
        session.attempt(() -> type.module().name());
        for (Field field : type.fields()) {
            session.note(field.name(), field.signature(), field.genericSignature(), field.modifiers());
        }
        for (Method method : type.methods()) {
            session.note(method.name(), method.signature(), method.genericSignature(), method.modifiers(),
                    method.allLineLocations(), Arrays.hashCode(method.bytecodes()));
            session.attempt(() -> method.variables().stream().map(each -> each.name() + each.signature()).sorted().toList());
        }
    }

    static void classesAndValues(Session session) throws Exception {
        VirtualMachine vm = session.vm;
        StackFrame frame = session.runTo("mix");
        session.note(vm.version(), vm.canPopFrames(), vm.canGetInstanceInfo(), vm.topLevelThreadGroups().get(0).name());
        session.note(session.thread.status(), session.thread.suspendCount(), session.thread.threadGroup().parent().name());
        session.attempt(() -> vm.allModules().stream().filter(module -> module.name() == null).count());
        session.note(session.thread.frames());
        describe(session, session.subject);
        describe(session, vm.classesByName("Subject$Shape").get(0));
        for (LocalVariable variable : new TreeSet<>(frame.visibleVariables())) {
            session.note(variable.name(), frame.getValue(variable));
        }
        ObjectReference self = frame.thisObject();
        for (String name : List.of("count", "label", "weights", "link", "total")) {
            session.note(self.getValue(session.subject.fieldByName(name)));
        }
        frame.setValue(frame.visibleVariableByName("wide"), vm.mirrorOf(-5L));
        frame.setValue(frame.visibleVariableByName("letter"), vm.mirrorOf('\uffff'));
        self.setValue(session.subject.fieldByName("count"), vm.mirrorOf(42));
        session.subject.setValue(session.subject.fieldByName("total"), vm.mirrorOf(Long.MIN_VALUE));
        ((ArrayReference) self.getValue(session.subject.fieldByName("weights"))).setValue(1, vm.mirrorOf(1e300));
        session.note(vm.mirrorOf("\0\u00e9\ud83d\ude00"), ((ArrayType) vm.classesByName("double[]").get(0)).newInstance(2));
    }

    static void invokes(Session session) throws Exception {
        VirtualMachine vm = session.vm;
        session.runTo("valuesEnd");
        ThreadReference thread = session.thread;
        ObjectReference shape = (ObjectReference) session.local("shape");
        InterfaceType face = (InterfaceType) vm.classesByName("Subject$Shape").get(0);
        Method sides = face.methodsByName("sides").get(0);
        session.attempt(() -> session.call("square", vm.mirrorOf(12)));
        session.attempt(() -> session.call("fail", vm.mirrorOf("on purpose")));
        session.attempt(() -> shape.invokeMethod(thread, sides, List.of(), 0));
        session.attempt(() -> shape.invokeMethod(thread, sides, List.of(), ObjectReference.INVOKE_NONVIRTUAL));
        session.attempt(() -> face.invokeMethod(thread, face.methodsByName("kind").get(0), List.of(), 0));
        session.attempt(() -> session.subject.newInstance(thread, session.method("<init>"), List.of(), 0));

        BreakpointRequest inside = session.breakpoint("square");
        inside.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        inside.enable();
        FutureTask<Value> call = new FutureTask<>(() -> session.call("square", vm.mirrorOf(5)));
        new Thread(call).start();
        EventSet stop = vm.eventQueue().remove();
        session.note(stop, thread.frames(0, 2));
        inside.disable();
        stop.resume();
        session.note(call.get(), thread.suspendCount(), thread.frame(0));
    }

    static boolean isStepping(Session session) throws Exception {
        return session.thread.frame(0).location().lineNumber() != Debuggee.line("stepsEnd");
    }

    static void stepsAsJdb(Session session) throws Exception {
        session.runTo("steps");
        for (int depth : new int[] {STEP_INTO, STEP_INTO, STEP_OVER, STEP_OUT, STEP_OVER, STEP_OVER}) {
            session.note(session.once(session.step(STEP_MIN, depth)));
        }
        while (isStepping(session)) {
            /* Only the line: HotSpot enters a lambda one instruction late. */
            Location at = ((StepEvent) session.once(session.step(STEP_LINE, STEP_INTO))).location();
            session.note(at.method().name(), at.lineNumber());
        }
    }

    /** Each step comes with requests for the return value, a call's entry and a caught exception. */
    static void stepsAsEclipseAndVsCode(Session session) throws Exception {
        session.runTo("steps");
        for (;;) {
            MethodExitRequest exit = session.requests.createMethodExitRequest();
            exit.addThreadFilter(session.thread);
            exit.addClassFilter(session.subject);
            MethodEntryRequest entry = session.requests.createMethodEntryRequest();
            entry.addThreadFilter(session.thread);
            entry.addClassExclusionFilter("java.*");
            entry.addClassExclusionFilter("jdk.*");
            entry.addClassExclusionFilter("sun.*");
            ExceptionRequest thrown = session.requests.createExceptionRequest(null, true, false);
            thrown.addClassFilter(session.subject);
            List<EventRequest> all = List.of(exit, entry, thrown, session.step(STEP_LINE, STEP_OVER));
            all.forEach(EventRequest::enable);
            for (boolean hasStepped = false; !hasStepped;) {
                EventSet events = session.next();
                session.note(events);
                if (events.iterator().next() instanceof ExceptionEvent) {
                    session.requests.deleteEventRequests(all);
                    return; // HotSpot would step past the handler's first line
                }
                hasStepped = events.iterator().next() instanceof StepEvent;
                entry.disable();
            }
            session.requests.deleteEventRequests(all);
        }
    }

    /** Through a tail recursion, and then out of a method that throws. */
    static void stepsToCallers(Session session) throws Exception {
        session.runTo("returns");
        do {
            session.note(session.once(session.step(STEP_LINE, STEP_INTO)), session.thread.frameCount());
        } while (!session.thread.frame(0).location().method().name().equals("fail"));
        session.note(session.once(session.step(STEP_LINE, STEP_OUT)));
    }

    static void unpreparedAndCoreClasses(Session session) throws Exception {
        session.runTo("unprepared");
        ReferenceType type = ((ClassObjectReference) session.get("type")).reflectedType();
        session.note(type, type.isPrepared());
        session.attempt(type::fields);
        session.attempt(type::methods);
        Set<String> visible = new TreeSet<>(session.subject.classLoader().visibleClasses().stream().map(ReferenceType::name).toList());
        visible.retainAll(List.of("java.lang.Class", "java.lang.ClassLoader", "java.lang.System", "java.lang.ThreadGroup"));
        session.note(visible);
    }

    /** As for Kotlin or JSP: two lines become one of another language, and the first is left out. */
    static void stepsBySourceMap(Session session) throws Exception {
        int first = Debuggee.line("steps");
        String map = "SMAP\nSubject.java\nOther\n*S Other\n*F\n+ 1 page.other\nweb/page.other\n*L\n"
                + "10#1:" + (first + 1) + ",2\n20,9:" + (first + 3) + "\n*E\n";
        ClassWriter writer = new ClassWriter(0);
        byte[] file = Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-programs/Subject.class"));
        new ClassReader(file).accept(new ClassVisitor(Opcodes.ASM8, writer) {
            @Override
            public void visitSource(String source, String absent) {
                super.visitSource(source, map);
            }
        }, 0);
        session.vm.redefineClasses(Map.of(session.subject, writer.toByteArray()));
        session.once(session.requests.createBreakpointRequest(session.method("steps").location()));
        for (String stratum : List.of("Other", "Other", "Java")) {
            session.vm.setDefaultStratum(stratum);
            session.note(((StepEvent) session.once(session.step(STEP_LINE, STEP_OVER))).location().codeIndex());
        }
    }

    static void constructsAndStops(Session session) throws Exception {
        session.runTo("sleeps");
        ThreadReference thread = session.thread;
        ClassType errors = (ClassType) session.vm.classesByName("java.lang.Error").get(0);
        ObjectReference error = errors.newInstance(thread, errors.concreteMethodByName("<init>", "(Ljava/lang/String;)V"),
                List.of(session.vm.mirrorOf("stopped")), 0);
        error.disableCollection();
        ClassType strings = (ClassType) session.vm.classesByName("java.lang.String").get(0);
        session.once(session.requests.createBreakpointRequest(strings.concreteMethodByName("<init>", "(Ljava/lang/String;)V").location()));
        session.note(thread.frame(0).thisObject());
        session.resume();
        while (thread.status() != ThreadReference.THREAD_STATUS_SLEEPING) {
            Thread.yield();
        }
        thread.stop(error);
    }

    static void eventsAtOneLocation(Session session) throws Exception {
        session.once(session.requests.createBreakpointRequest(session.method("outer").location()));
        MethodEntryRequest entry = session.requests.createMethodEntryRequest();
        entry.addClassFilter("Subject");
        MethodExitRequest exit = session.requests.createMethodExitRequest();
        exit.addClassFilter("Subj*");
        BreakpointRequest second = session.breakpoint("square");
        second.addCountFilter(2);
        List.of(entry, exit, second, session.breakpoint("square")).forEach(EventRequest::enable);
        session.once(session.step(STEP_LINE, STEP_OVER));
        session.step(STEP_LINE, STEP_INTO).enable();
    }

    static void popsAndForcedReturns(Session session) throws Exception {
        StackFrame frame = session.runTo("square");
        ThreadReference thread = session.thread;
        frame.setValue(frame.visibleVariableByName("value"), session.vm.mirrorOf(10));
        thread.popFrames(frame);
        session.note(thread.frames(0, 2), thread.ownedMonitors());
        session.runTo("square");
        session.note(session.local("value"));
        thread.popFrames(thread.frame(1));
        session.note(thread.frame(0).location(), thread.ownedMonitors(), session.call("square", session.vm.mirrorOf(3)));
        session.attempt(() -> {
            thread.popFrames(thread.frame(0));
            return "popped a frame that reflection called";
        });
        session.runTo("square");
        MethodExitRequest exit = session.requests.createMethodExitRequest();
        exit.addClassFilter(session.subject);
        thread.forceEarlyReturn(session.vm.mirrorOf(-100));
        session.note(session.once(exit));
    }

    static void popsToMethodHandles(Session session) throws Exception {
        for (String name : List.of("square", "<init>", "scale", "square", "square")) {
            for (int pops = 0; pops < 3; pops++) {
                session.once(session.requests.createBreakpointRequest(session.method(name).location()));
                session.note(session.thread.frame(0), session.thread.frame(0).getArgumentValues());
                if (pops < 2) {
                    session.thread.popFrames(session.thread.frame(0));
                    session.note(session.thread.frame(0).location().method().name());
                }
            }
            session.once(session.requests.createStepRequest(session.thread, STEP_MIN, STEP_OVER));
        }
    }

    /** The program may take the other thread to be running once the call has returned. */
    static void threadResumeWaits(Session session) throws Exception {
        session.runTo("resumes");
        ThreadReference main = session.thread;
        BreakpointRequest inRival = session.breakpoint("square");
        inRival.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        session.once(inRival);
        session.release();
        Session.suspendWhen(main, frames -> Session.show(frames).contains("Thread.resume"));
        main.resume();
        session.subject.setValue(session.subject.fieldByName("total"), session.vm.mirrorOf(8L));
    }

    static void watchpoints(Session session) throws Exception {
        session.runTo("fields");
        Field count = session.subject.fieldByName("count");
        WatchpointRequest ofOne = session.requests.createModificationWatchpointRequest(count);
        ofOne.addInstanceFilter((ObjectReference) session.get("kept"));
        ofOne.enable();
        session.note(session.next());
        session.requests.createAccessWatchpointRequest(count).enable();
        session.requests.createModificationWatchpointRequest(session.subject.fieldByName("total")).enable();
    }

    static void exceptions(Session session) throws Exception {
        session.runTo("exceptions");
        ExceptionRequest caught = session.requests.createExceptionRequest(null, true, false);
        caught.addClassFilter("Subject");
        caught.enable();
        session.note(session.next(), session.call("square", session.vm.mirrorOf(4)));
        ReferenceType throwable = session.vm.classesByName("java.lang.Throwable").get(0);
        session.requests.createExceptionRequest(throwable, false, true).enable();
    }

    /** The launcher attaches a thread of its own to end the VM. */
    static void threadsAtTheEnd(Session session) throws Exception {
        session.runTo("square");
        ThreadDeathRequest death = session.requests.createThreadDeathRequest();
        death.addThreadFilter(session.thread);
        ThreadStartRequest start = session.requests.createThreadStartRequest();
        session.note(((ThreadDeathEvent) session.once(death)).thread());
        session.note(((ThreadStartEvent) session.once(start)).thread(), session.thread.status());
        session.attempt(() -> {
            session.thread.forceEarlyReturn(session.vm.mirrorOfVoid());
            return "forced a dead thread";
        });
    }

    static void monitors(Session session) throws Exception {
        session.runTo("monitors");
        ThreadReference main = session.thread;
        ObjectReference lock = (ObjectReference) session.get("LOCK");
        MonitorContendedEnterRequest contended = session.requests.createMonitorContendedEnterRequest();
        contended.addClassFilter(session.subject);
        session.once(contended);
        session.note(session.thread, session.thread.currentContendedMonitor(), lock.owningThread(), lock.entryCount(), main.ownedMonitors(),
                main.ownedMonitorsAndFrames().size());
        session.release();
        if (Session.IS_ECLIPSE) {
            return; // its JDI cannot parse the wait events of any VM
        }
        MonitorWaitRequest wait = session.requests.createMonitorWaitRequest();
        wait.addThreadFilter(main);
        session.note(session.once(wait));
        MonitorContendedEnteredRequest entered = session.requests.createMonitorContendedEnteredRequest();
        entered.addClassFilter(session.subject);
        session.once(entered);
        session.note(session.thread, lock.owningThread(), session.thread.ownedMonitors());
        MonitorWaitedRequest waited = session.requests.createMonitorWaitedRequest();
        waited.addThreadFilter(main);
        session.note(((MonitorWaitedEvent) session.once(waited)).timedout());
    }

    static void instances(Session session) throws Exception {
        session.runTo("instances");
        ObjectReference doomed = (ObjectReference) session.local("doomed");
        ObjectReference weak = (ObjectReference) session.local("weak");
        ObjectReference pinned = (ObjectReference) weak.getValue(weak.referenceType().fieldByName("referent"));
        ObjectReference link = (ObjectReference) ((ArrayReference) session.local("holder")).getValue(0);
        pinned.disableCollection();
        session.note(session.vm.instanceCounts(List.of(session.subject))[0], session.subject.instances(2));
        session.note(new TreeSet<>(link.referringObjects(0).stream().map(Session::show).toList()));
        session.note(link.referenceType().classObject().referringObjects(0).contains(link));
        session.runTo("instancesEnd");
        session.note(doomed.isCollected(), pinned.isCollected(), session.subject.instances(0).size());
        session.attempt(() -> doomed.getValue(session.subject.fieldByName("count")));
    }

    static void unverifiableSwap(Session session) throws Exception {
        session.runTo("square");
        session.attempt(() -> {
            session.rewrite("square", code -> code.visitInsn(Opcodes.IRETURN));
            return "swapped";
        });
    }

    static void hotSwap(Session session) throws Exception {
        session.runTo("swaps");
        ReferenceType editable = session.vm.classesByName("Editable").get(0);
        session.once(session.requests.createBreakpointRequest(editable.methodsByName("word").get(0).location()));
        session.redefine("edited");
        for (StackFrame frame : session.thread.frames(0, 3)) {
            session.note(frame.location().method().isObsolete());
        }
        session.note(((StepEvent) session.once(session.step(STEP_LINE, STEP_OVER))).location().codeIndex());
        /* The caller did not change, so its running frame must meet a new breakpoint. */
        Method run = editable.methodsByName("run").get(0);
        session.note(session.once(session.requests.createBreakpointRequest(run.locationOfCodeIndex(4))));
    }
}
