import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.Path;
import java.util.*;

/** Virtual threads through the release's own JDI and jdb: as on HotSpot, and what only Vitro can do. */
public final class VirtualJdi {
    interface Scenario {
        void run(Session session, List<String> seen) throws Exception;
    }

    private static Debuggee launch(String java, String agentOptions, String... arguments) throws Exception {
        List<String> program = new ArrayList<>(List.of("-cp", Debuggee.CLASSES.resolve("virtual").toString(), "Swarm"));
        program.addAll(List.of(arguments));
        return new Debuggee(java, program, Debuggee.LISTENING + agentOptions, "-Djdk.virtualThreadScheduler.parallelism=2");
    }

    private static <T extends Event> T await(VirtualMachine vm, Class<T> kind) throws InterruptedException {
        while (true) {
            for (Event event : vm.eventQueue().remove()) {
                if (kind.isInstance(event)) {
                    return kind.cast(event);
                }
            }
        }
    }

    private static BreakpointRequest breakIn(Session session, String method, int policy) {
        BreakpointRequest request = session.requests.createBreakpointRequest(session.subject.methodsByName(method).get(0).location());
        request.setSuspendPolicy(policy);
        request.enable();
        return request;
    }

    /** The scenario begins with everything suspended in Swarm.ready. */
    private static List<String> run(String java, Scenario scenario, String agentOptions, String... arguments) throws Exception {
        try (Debuggee debuggee = launch(java, agentOptions, arguments)) {
            Session session = Session.attach(debuggee);
            VirtualMachine vm = session.vm;
            await(vm, VMStartEvent.class);
            ClassPrepareRequest prepare = session.requests.createClassPrepareRequest();
            prepare.addClassFilter("Swarm");
            prepare.enable();
            vm.resume();
            session.subject = (ClassType) await(vm, ClassPrepareEvent.class).referenceType();
            breakIn(session, "ready", EventRequest.SUSPEND_ALL);
            vm.resume();
            session.thread = await(vm, BreakpointEvent.class).thread();
            List<String> seen = new ArrayList<>();
            scenario.run(session, seen);
            seen.addAll(debuggee.finish().stream().sorted().toList());
            return seen;
        }
    }

    private static void compare(Scenario scenario, String agentOptions, String... arguments) throws Exception {
        Debuggee.checkSameTranscript(run(Debuggee.HOTSPOT, scenario, agentOptions, arguments), run(Debuggee.VITRO, scenario, agentOptions, arguments));
    }

    private static ThreadReference chosen(Session session) {
        return (ThreadReference) session.subject.getValue(session.subject.fieldByName("chosen"));
    }

    private static StackFrame frameOf(ThreadReference thread, String method) throws Exception {
        return thread.frames().stream().filter(frame -> frame.location().method().name().equals(method)).findFirst().orElseThrow();
    }

    private static String counts(ThreadReference thread) {
        return thread.isSuspended() + " " + thread.suspendCount();
    }

    private static void parked(Session session, List<String> seen) throws Exception {
        VirtualMachine vm = session.vm;
        ThreadReference thread = chosen(session);
        seen.add("listed " + vm.allThreads().stream().filter(ThreadReference::isVirtual).count());
        seen.add(session.thread.isVirtual() + " " + thread.isVirtual() + " " + thread.name() + " " + thread.status());
        seen.add(thread.threadGroup().name() + " " + thread.threadGroup().threads());
        StackFrame frame = frameOf(thread, "idle");
        seen.add(frame.location() + " " + frame.getValue(frame.visibleVariableByName("index")) + " " + thread.ownedMonitors());
        seen.add(counts(thread));
        thread.suspend();
        seen.add(counts(thread) + " " + frame.getValue(frame.visibleVariableByName("index")));
        try {
            thread.popFrames(frameOf(thread, "pass"));
        } catch (OpaqueFrameException refused) {
            seen.add("cannot pop");
        }
        vm.resume();
        seen.add(counts(thread) + " " + frameOf(thread, "idle").location());
        thread.resume();
    }

    private static void interrupted(Session session, List<String> seen) throws Exception {
        ThreadDeathRequest death = session.requests.createThreadDeathRequest();
        death.addThreadFilter(chosen(session));
        death.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        death.enable();
        session.thread.suspend();
        session.vm.resume();
        chosen(session).interrupt();
        ThreadReference ending = await(session.vm, ThreadDeathEvent.class).thread();
        seen.add(ending.name());
        session.vm.resume();
    }

    private static void lives(Session session, List<String> seen) throws Exception {
        ThreadStartRequest platformStarts = session.requests.createThreadStartRequest();
        platformStarts.addPlatformThreadsOnlyFilter();
        for (EventRequest request : List.of(platformStarts, session.requests.createThreadStartRequest(), session.requests.createThreadDeathRequest())) {
            request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
            request.enable();
        }
        seen.add("before its start " + chosen(session).status());
        session.vm.resume();
        for (int deaths = 0; deaths < 3;) {
            EventSet set = session.vm.eventQueue().remove();
            for (Event event : set) {
                ThreadReference thread = event instanceof ThreadStartEvent start ? start.thread() : ((ThreadDeathEvent) event).thread();
                if (thread.isVirtual()) {
                    deaths += event instanceof ThreadDeathEvent ? 1 : 0;
                    seen.add(thread.name() + " " + (event instanceof ThreadStartEvent) + " " + (event.request() == platformStarts) + " " + counts(thread));
                }
            }
            if (deaths == 3) {
                session.requests.deleteEventRequests(session.requests.threadDeathRequests());
                session.requests.deleteEventRequests(session.requests.threadStartRequests());
                session.vm.dispose();
            } else {
                set.resume();
            }
        }
        Collections.sort(seen);
    }

    private static Value twice(Session session, ThreadReference thread, int value) throws Exception {
        return session.subject.invokeMethod(thread, session.subject.methodsByName("twice").get(0),
                List.of(session.vm.mirrorOf(value)), ClassType.INVOKE_SINGLE_THREADED);
    }

    private static Location step(Session session, ThreadReference thread, int depth) throws Exception {
        StepRequest step = session.requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        step.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        step.enable();
        thread.resume();
        Location location = await(session.vm, StepEvent.class).location();
        session.requests.deleteEventRequest(step);
        return location;
    }

    private static void steps(Session session, List<String> seen) throws Exception {
        BreakpointRequest request = breakIn(session, "twice", EventRequest.SUSPEND_EVENT_THREAD);
        session.vm.resume();
        ThreadReference thread = await(session.vm, BreakpointEvent.class).thread();
        request.disable();
        seen.add(thread.isAtBreakpoint() + " " + thread.status() + " " + counts(thread) + " " + twice(session, thread, 4));
        thread.popFrames(thread.frame(0));
        seen.add(step(session, thread, StepRequest.STEP_INTO).toString());
        thread.forceEarlyReturn(session.vm.mirrorOf(40));
        seen.add(step(session, thread, StepRequest.STEP_OUT).toString());
        for (int i = 0; i < 4; i++) {
            seen.add(step(session, thread, StepRequest.STEP_OVER).toString());
        }
        thread.resume();
    }

    /** Far more threads than carriers arrive, and each can run a call. */
    private static void arrivals(Session session, List<String> seen) throws Exception {
        breakIn(session, "work", EventRequest.SUSPEND_EVENT_THREAD);
        session.vm.resume();
        List<ThreadReference> arrived = new ArrayList<>();
        while (arrived.size() < 20) {
            arrived.add(await(session.vm, BreakpointEvent.class).thread());
        }
        for (ThreadReference thread : arrived.reversed()) {
            if (thread == arrived.get(0)) {
                session.vm.suspend(); // the carriers too
                thread.resume();
            }
            Debuggee.checkEqual(ThreadReference.THREAD_STATUS_RUNNING, thread.status());
            Debuggee.checkEqual("6", twice(session, thread, 3).toString());
            StackFrame frame = thread.frame(0);
            frame.setValue(frame.visibleVariableByName("index"), session.vm.mirrorOf(7));
        }
        session.vm.resume();
        session.vm.resume();
    }

    private static List<String> jdb(String java) throws Exception {
        try (Debuggee debuggee = launch(java, "", "workers", "1")) {
            List<String> command = new ArrayList<>(List.of(Path.of(Debuggee.HOTSPOT).resolveSibling("jdb").toString(), "-J-XX:TieredStopAtLevel=1"));
            command.addAll(List.of("-attach", "localhost:" + debuggee.readPort()));
            Process jdb = new ProcessBuilder(command).redirectErrorStream(true).start();
            try (Scanner output = new Scanner(jdb.getInputStream())) {
                List<String> seen = new ArrayList<>();
                String[][] dialogue = {{"", "main\\[1\\]"}, {"stop in Swarm.twice", "class is loaded"}, {"cont", "line=\\d+ bci=\\d+"},
                    {"", "\\[1\\] "}, {"threads", "\\(java.lang.VirtualThread\\)"}, {"", "running \\(at breakpoint\\)"},
                    {"up", "\\[2\\] "}, {"print index + 1", "index \\+ 1 = \\d"}};
                for (String[] turn : dialogue) {
                    jdb.getOutputStream().write((turn[0].isEmpty() ? "" : turn[0] + "\n").getBytes());
                    jdb.getOutputStream().flush();
                    seen.add(Objects.requireNonNull(output.findWithinHorizon(turn[1], 0), turn[1]));
                }
                return seen;
            } finally {
                jdb.destroyForcibly();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        compare(VirtualJdi::parked, "", "crowd", "3");
        compare(VirtualJdi::parked, ",includevirtualthreads=y", "crowd", "3");
        compare(VirtualJdi::interrupted, "", "crowd", "3");
        compare(VirtualJdi::lives, "", "workers", "3");
        compare(VirtualJdi::steps, "", "workers", "1");
        List<String> totals = new ArrayList<>(List.of("status 0"));
        totals.addAll(Collections.nCopies(20, "total 15"));
        Debuggee.checkEqual(totals, run(Debuggee.VITRO, VirtualJdi::arrivals, "", "workers", "20"));
        Debuggee.checkSameTranscript(jdb(Debuggee.HOTSPOT), jdb(Debuggee.VITRO));
    }
}
