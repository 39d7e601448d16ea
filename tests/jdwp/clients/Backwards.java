import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;

/** An IDE's ordinary buttons on a history, before and after the switch of direction. */
public final class Backwards {
    private final Session session;
    private final int policy;
    /** As an IDE's list of threads, which only events change. */
    private final Set<String> workers = new TreeSet<>();
    private final List<ReferenceType> late = new ArrayList<>();
    private boolean isBackward;
    private EventRequest writes;
    private EventSet stop;
    private ThreadReference thread;
    private ReferenceType type;

    private Backwards(Session session, int policy) {
        this.session = session;
        this.policy = policy;
    }

    private static int line(String text) throws Exception {
        List<String> lines = Files.readAllLines(Debuggee.SOURCES.resolve("Rewind.java"));
        return lines.indexOf(lines.stream().filter(line -> line.contains(text)).findFirst().orElseThrow()) + 1;
    }

    private <R extends EventRequest> R enable(R request, int suspends) {
        request.setSuspendPolicy(suspends);
        request.enable();
        return request;
    }

    /** Resumes, and keeps the books until an event stops a thread. */
    private Event resume() throws Exception {
        for (;;) {
            stop.resume();
            stop = session.vm.eventQueue().remove();
            Event event = stop.iterator().next();
            if (event instanceof ThreadStartEvent start && start.thread().name().equals("worker")) {
                workers.add("worker " + start.thread().uniqueID());
            } else if (event instanceof ThreadDeathEvent death) {
                workers.remove("worker " + death.thread().uniqueID());
            } else if (event instanceof ClassPrepareEvent prepared) {
                if (prepared.referenceType().name().equals("Rewind$Late")) {
                    late.add(prepared.referenceType());
                }
            }
            if (stop.suspendPolicy() != EventRequest.SUSPEND_NONE || event instanceof VMDeathEvent) {
                thread = event instanceof LocatableEvent located ? located.thread() : thread;
                return event;
            }
        }
    }

    private void checkAt(String text, Event event) throws Exception {
        Debuggee.checkEqual(line(text), ((LocatableEvent) event).location().lineNumber());
        Debuggee.checkEqual(line(text), thread.frame(0).location().lineNumber());
        Debuggee.check(thread.isSuspended() && thread.suspendCount() == 1, "one suspension");
    }

    private Event once(EventRequest request) throws Exception {
        enable(request, policy);
        Event event = resume();
        session.requests.deleteEventRequest(request);
        return event;
    }

    private BreakpointRequest breakpoint(String text) throws Exception {
        return session.requests.createBreakpointRequest(type.locationsOfLine(line(text)).get(0));
    }

    private void step(int depth, String text) throws Exception {
        // Eclipse and VS Code add these to each step, for the values that calls return.
        MethodEntryRequest entries = session.requests.createMethodEntryRequest();
        MethodExitRequest exits = session.requests.createMethodExitRequest();
        if (isBackward) {
            entries.addThreadFilter(thread);
            exits.addThreadFilter(thread);
            enable(entries, policy);
            enable(exits, policy);
        }
        session.thread = thread;
        checkAt(text, once(session.step(STEP_LINE, depth)));
        session.requests.deleteEventRequests(List.of(entries, exits));
    }

    private void checkLocal(String name, String value) throws Exception {
        StackFrame frame = thread.frame(0);
        Debuggee.checkEqual(value, frame.getValue(frame.visibleVariableByName(name)).toString());
    }

    private String total() {
        return type.getValue(type.fieldByName("total")).toString();
    }

    /** This is what evaluating the literal does. */
    private void turn(String direction) {
        isBackward = direction.equals("backward");
        Debuggee.checkEqual("vitro:" + direction, session.vm.mirrorOf("vitro:" + direction).value());
    }

    private void begin() throws Exception {
        stop = session.vm.eventQueue().remove();
        enable(session.requests.createThreadStartRequest(), EventRequest.SUSPEND_NONE);
        enable(session.requests.createThreadDeathRequest(), EventRequest.SUSPEND_NONE);
        enable(session.requests.createClassPrepareRequest(), EventRequest.SUSPEND_NONE);
        ClassPrepareRequest request = session.requests.createClassPrepareRequest();
        request.addClassFilter("Rewind");
        type = ((ClassPrepareEvent) once(request)).referenceType();
        checkAt("println", once(breakpoint("println")));
        Debuggee.checkEqual(Set.of(), workers);
    }

    private void stepsBack() throws Exception {
        turn("backward");
        step(STEP_OVER, "int last =");
        step(STEP_OVER, "for (int i");
        step(STEP_INTO, "return square;");
        checkLocal("square", "9");
        step(STEP_OVER, "int square =");
        step(STEP_OVER, "total += square(i)");
        checkLocal("i", "3");
        step(STEP_OVER, "total += square(i)"); // to the start of the line
        step(STEP_OVER, "for (int i");
    }

    private void continuesBack() throws Exception {
        BreakpointRequest request = enable(breakpoint("int square ="), policy);
        for (String n : List.of("2", "1", "1")) { // with nothing earlier, it stays
            checkAt("int square =", resume());
            checkLocal("n", n);
        }
        session.requests.deleteEventRequest(request);
        step(STEP_OUT, "total += square(i)");
        checkAt("throw new", once(session.requests.createExceptionRequest(
                session.vm.classesByName("java.lang.IllegalStateException").get(0), true, true)));
        writes = enable(session.requests.createModificationWatchpointRequest(type.fieldByName("total")), policy);
        Event write = resume();
        checkAt("total = 100", write);
        Debuggee.checkEqual(List.of("worker", "0", "100", 1),
                List.of(thread.name(), total(), ((ModificationWatchpointEvent) write).valueToBe().toString(), workers.size()));
    }

    private void evaluatesInThePast() throws Exception {
        ClassType owner = (ClassType) type;
        owner.setValue(type.fieldByName("total"), session.vm.mirrorOf(-1));
        Debuggee.checkEqual("49", owner.invokeMethod(thread, type.methodsByName("square").get(0),
                List.of(session.vm.mirrorOf(7)), ClassType.INVOKE_SINGLE_THREADED).toString());
        Debuggee.checkEqual("-1", total());
        ClassType system = (ClassType) session.vm.classesByName("java.lang.System").get(0);
        try {
            system.invokeMethod(thread, system.methodsByName("exit").get(0), List.of(session.vm.mirrorOf(3)), 0);
            Debuggee.check(false, "no return from exit");
        } catch (InternalException ended) {
            Debuggee.checkEqual("0", total());
        }
        // It is not loaded yet.
        Debuggee.checkEqual(1, late.get(0).methodsByName("twice").size());
    }

    private void goesOn() throws Exception {
        turn("forward");
        step(STEP_OVER, "} // of the worker"); // and not to that write again
        session.requests.deleteEventRequest(writes);
        Debuggee.checkEqual("100", total());
        checkAt("println", once(breakpoint("println")));
        Debuggee.checkEqual(List.of(Set.of(), 1), List.of(workers, late.size()));
        step(STEP_OVER, "Thread.sleep");
        step(STEP_OVER, "} // of main"); // the trailer is fed while every thread is blocked
        enable(session.requests.createVMDeathRequest(), EventRequest.SUSPEND_NONE);
        try {
            Debuggee.check(resume() instanceof VMDeathEvent, "the end");
        } catch (VMDisconnectedException gone) {
            // Eclipse's JDI drops events once the VM is gone.
        }
    }

    private static void run(boolean isLive, int policy) throws Exception {
        Path folder = Files.createTempDirectory("history");
        try (Session session = Session.attach(History.start(folder, isLive, List.of("Rewind"), List.of()))) {
            Backwards test = new Backwards(session, policy);
            test.begin();
            test.stepsBack();
            test.continuesBack();
            test.evaluatesInThePast();
            test.goesOn();
            Debuggee.checkEqual("vitro: There is nothing earlier to stop at.", session.debuggee.readLine());
            String line = session.debuggee.readLine();
            // From JDK 21 on, the call of `exit` may say that it could not log.
            Debuggee.checkEqual("228", line.startsWith("Runtime.exit") ? session.debuggee.readLine() : line);
        } finally {
            History.delete(folder);
        }
    }

    /** Eclipse suspends one thread at an event, and IntelliJ and jdb all. */
    public static void main(String[] arguments) throws Exception {
        for (boolean isLive : List.of(false, true)) {
            run(isLive, Session.IS_ECLIPSE ? EventRequest.SUSPEND_EVENT_THREAD : EventRequest.SUSPEND_ALL);
        }
    }
}
