import com.sun.jdi.*;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.request.*;
import java.util.List;

/** Rules of JDWP that an ordinary session does not reach, some of which differ between releases. HotSpot is the oracle. */
public final class Corners {
    /** On JDK 21 each of the program's virtual threads keeps its carrier. */
    private static final String CARRIERS = "-Djdk.virtualThreadScheduler.parallelism=4";

    private final Session session;

    private Corners(Session session) throws Exception {
        this.session = session;
        session.next();
        ClassPrepareRequest request = session.requests.createClassPrepareRequest();
        request.addClassFilter("Bystanders");
        session.subject = (ClassType) ((ClassPrepareEvent) session.once(request)).referenceType();
    }

    public static void main(String[] arguments) throws Exception {
        Debuggee.checkSameTranscript(record(Debuggee.HOTSPOT), record(Debuggee.VITRO));
    }

    private static List<String> record(String java) throws Exception {
        try (Session session = Session.attach(new Debuggee(java, List.of("Bystanders"), Debuggee.LISTENING, CARRIERS))) {
            Corners corners = new Corners(session);
            corners.runToStand(EventRequest.SUSPEND_ALL);
            corners.threadsThatAreNotAlive();
            corners.monitors();
            corners.classes();
            corners.resultsOutliveLaterCalls();
            corners.forcesAReturnTwice();
            corners.runToStand(EventRequest.SUSPEND_EVENT_THREAD);
            session.note("returned", session.get("chosen"));
            corners.stopsNoRunningVirtualThread();
            return session.transcript;
        }
    }

    private void runToStand(int policy) throws Exception {
        BreakpointRequest request = session.requests.createBreakpointRequest(session.method("stand").location());
        request.setSuspendPolicy(policy);
        session.once(request);
    }

    private ThreadReference thread(String field) {
        return (ThreadReference) session.get(field);
    }

    private void threadsThatAreNotAlive() {
        ThreadReference unstarted = thread("unstarted");
        unstarted.suspend();
        session.note("suspended", unstarted.suspendCount(), unstarted.isSuspended());
        session.vm.suspend();
        session.note("with the VM", unstarted.suspendCount());
        session.vm.resume();
        session.note("without it", unstarted.suspendCount());
        session.note("has a group", unstarted.threadGroup() != null, thread("ended").threadGroup() != null);
    }

    private void monitors() throws Exception {
        for (String name : List.of("waiting", "blocked", "virtualWaiting", "virtualBlocked")) {
            if (thread(name) != null) {
                session.note(name, thread(name).currentContendedMonitor());
            }
        }
        for (String name : List.of("HELD", "HELD_BY_VIRTUAL")) {
            ObjectReference lock = (ObjectReference) session.get(name);
            session.note(name, lock.owningThread(), lock.entryCount(), lock.waitingThreads().stream().map(Session::show).sorted().toList());
        }
    }

    private void classes() {
        ClassType unprepared = (ClassType) ((ClassObjectReference) session.get("unprepared")).reflectedType();
        session.attempt(unprepared::interfaces);
        session.note("sees hidden classes",
                session.subject.classLoader().visibleClasses().stream().anyMatch(type -> type.name().contains("$$Lambda")));
    }

    private void resultsOutliveLaterCalls() throws Exception {
        ObjectReference made = (ObjectReference) session.call("make");
        session.call("make");
        session.call("collect");
        session.note("collected", made.isCollected());
    }

    private void forcesAReturnTwice() throws Exception {
        session.once(session.requests.createBreakpointRequest(session.method("choose").location()));
        session.thread.forceEarlyReturn(session.vm.mirrorOf("first"));
        MethodExitRequest exit = session.requests.createMethodExitRequest();
        exit.addClassFilter(session.subject);
        session.note(session.once(exit));
        session.thread.forceEarlyReturn(session.vm.mirrorOf("second"));
    }

    private void stopsNoRunningVirtualThread() {
        ThreadReference running = thread("virtualOwner");
        if (running != null) {
            session.attempt(() -> {
                running.stop((ObjectReference) session.get("STOP"));
                return "stopped";
            });
        }
    }
}
